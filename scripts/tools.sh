# shellcheck shell=bash
# Finds each tool, or installs it into a cache outside the checkout. The other scripts source this
# from the root of the checkout.

cache=${SKEWLAB_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/skewlab}
export PATH=$cache/conda/bin:$cache/cargo/bin:$cache/npm/bin:$cache/python/bin:$PATH:$HOME/.cargo/bin
export TRUNK_SKIP_VERSION_CHECK=true
wasm=wasm32-unknown-unknown

have() { command -v "$1" >/dev/null; }
say() { printf '\n==> %s\n' "$*" >&2; }

# Runs a step that another may replace. Its output is kept for `give_up`, which is reached only if
# all of them fail.
failures=
attempt() {
    local output
    if output=$("$@" 2>&1); then
        failures=
        hash -r
    else
        failures+=$(tail -n 20 <<<"$output")$'\n'
        return 1
    fi
}

give_up() {
    printf '%s\nerror: %s\n' "$failures" "$*" >&2
    exit 1
}

from_conda() {
    local conda action=create
    conda=$(command -v micromamba || command -v mamba || command -v conda) || return 1
    if [[ -d $cache/conda/conda-meta ]]; then action=install; fi
    say "Installing $* from conda-forge into $cache/conda"
    attempt "$conda" "$action" --yes --quiet --prefix "$cache/conda" --override-channels -c conda-forge "$@"
}

from_cargo() {
    say "Building $1 $2 into $cache/cargo. This takes a few minutes, once."
    local install=(cargo install --force --root "$cache/cargo" "$1" --version "$2")
    # A tool's own lock file can name a crate that is no longer served.
    attempt "${install[@]}" --locked || attempt "${install[@]}"
}

from_apt() {
    have apt-get || return 1
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
    if ((EUID != 0)); then apt=(sudo -n "${apt[@]}"); fi
    say "Installing $* with apt"
    attempt "${apt[@]}" update && attempt "${apt[@]}" install -y --no-install-recommends "$@"
}

from_npm() {
    say "Installing $1 from npm into $cache/npm"
    attempt npm install --global --prefix "$cache/npm" --ignore-scripts --no-audit --no-fund --loglevel=error "$1"
}

# Installs a requirements file, unless it is the one last installed under this name.
from_pip() {
    local installed=$cache/python/$1.txt
    cmp -s "$2" "$installed" && return
    say "Installing $1 into $cache/python"
    { python3 -m venv "$cache/python" && "$cache/python/bin/pip" install --quiet -r "$2"; } ||
        give_up "Installing $1 needs Python 3.11 or later, with venv and pip."
    cp "$2" "$installed"
}

rust_builds_wasm() {
    have rustc && [[ -d $(rustc --print target-libdir --target $wasm 2>/dev/null) ]]
}

need_rust() {
    local oldest found
    rust_builds_wasm ||
        { have rustup && attempt rustup target add $wasm && rust_builds_wasm; } ||
        from_conda rust=1.96.0 rust-std-$wasm=1.96.0 ||
        give_up "Rust with the $wasm target is missing. Install rustup (https://rustup.rs) or micromamba, then run this again."
    oldest=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
    found=$(rustc --version | cut -d' ' -f2)
    printf '%s\n' "$oldest" "$found" | sort -V -C ||
        give_up "Rust $found is too old: $oldest or later is needed. Run 'rustup update'."
}

need_node_packages() {
    have npm || from_conda 'nodejs>=22' ||
        give_up "Node.js 20.19 or later is missing. Install it (https://nodejs.org), then run this again."
    if [[ ! node_modules/.package-lock.json -nt package-lock.json ]]; then
        say "Installing the npm packages"
        npm ci --ignore-scripts --no-audit --no-fund --loglevel=error ||
            give_up "npm could not install the packages. Its reason is above."
    fi
}

# Debian 12's, and that of the crate wasm-opt, cannot read what wasm-bindgen writes.
has_recent_wasm_opt() {
    [[ $(wasm-opt --version 2>/dev/null) =~ version\ ([0-9]+) ]] && ((BASH_REMATCH[1] >= 121))
}

# The tool and the crate must be of one version.
bindgen=$(sed -n '/^name = "wasm-bindgen"$/{n;s/version = "\(.*\)"/\1/p;}' Cargo.lock)

has_wasm_bindgen() {
    [[ $(wasm-bindgen --version 2>/dev/null) == "wasm-bindgen $bindgen" ]]
}

# It includes the runner of wasm tests, which Trunk does not download.
need_wasm_bindgen() {
    has_wasm_bindgen || from_cargo wasm-bindgen-cli "$bindgen" ||
        give_up "wasm-bindgen-cli $bindgen could not be built. Cargo's reason is above."
}

# Trunk gets wasm-bindgen and wasm-opt from GitHub's releases when they are not on the PATH.
trunk_can_download() {
    curl --silent --fail --head --location --max-time 10 --output /dev/null \
        "https://github.com/wasm-bindgen/wasm-bindgen/releases/tag/$bindgen"
}

need_debug_build_tools() {
    need_rust
    need_node_packages
    have trunk || from_conda trunk || from_cargo trunk 0.21.14 ||
        give_up "Trunk could not be installed. Install it (https://trunkrs.dev), then run this again."
    has_wasm_bindgen || trunk_can_download || need_wasm_bindgen
}

need_build_tools() {
    need_debug_build_tools
    # Trunk uses any wasm-opt that it finds, however old.
    has_recent_wasm_opt || { ! have wasm-opt && trunk_can_download; } ||
        from_conda 'binaryen>=121' || from_npm binaryen@121.0.0 ||
        give_up "wasm-opt could not be installed. Install Binaryen 121 or later, then run this again."
}

find_chromium() {
    local name
    for name in "${CHROMIUM:-chromium}" chromium-browser google-chrome \
        '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome'; do
        command -v "$name" && return
    done
    return 1
}

need_chromium() {
    CHROMIUM=$(find_chromium) ||
        { from_apt chromium && CHROMIUM=$(find_chromium); } ||
        give_up "Chromium is missing. Install it or Chrome ('sudo apt-get install chromium', 'brew install --cask google-chrome'), or set CHROMIUM to its path."
    export CHROMIUM
}

need_chromedriver() {
    CHROMEDRIVER=$(command -v "${CHROMEDRIVER:-chromedriver}") ||
        { from_apt chromium-driver && CHROMEDRIVER=$(command -v chromedriver); } ||
        give_up "ChromeDriver is missing. Install the one for your browser ('sudo apt-get install chromium-driver', 'brew install --cask chromedriver'), or set CHROMEDRIVER to its path."
    export CHROMEDRIVER
}

need_actionlint() {
    have actionlint || from_conda actionlint ||
        give_up "actionlint is missing. Install it (https://github.com/rhysd/actionlint) or micromamba, then run this again."
}

need_pipeline_tools() {
    have helm || from_conda kubernetes-helm ||
        give_up "Helm is missing. Install it (https://helm.sh) or micromamba, then run this again."
    need_actionlint
    from_pip jsonschema tests/pipeline/requirements.txt
}

need_linters() {
    { cargo clippy --version && cargo fmt --version; } &>/dev/null ||
        rustup component add clippy rustfmt ||
        give_up "clippy or rustfmt is missing. Install them for your Rust, then run this again."
    have shellcheck || from_conda shellcheck || from_apt shellcheck ||
        give_up "ShellCheck is missing. Install the package 'shellcheck', then run this again."
    need_actionlint
    from_pip linters tests/oracle/requirements.txt
}

# The browser tests build a site with each. reveal.js is among the npm packages.
need_docs_tools() {
    from_pip MkDocs tests/browser/mkdocs/requirements.txt
    from_pip Sphinx tests/browser/sphinx/requirements.txt
    have mdbook || from_conda mdbook || from_cargo mdbook 0.5.2 ||
        give_up "mdBook is missing. Install it ('cargo install mdbook') or micromamba, then run this again."
    have hugo || from_conda hugo || from_apt hugo ||
        give_up "Hugo is missing. Install it (https://gohugo.io) or micromamba, then run this again."
}
