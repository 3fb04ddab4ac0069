//! A module of the engine uses only those in earlier rows. Its tests may use any.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

/// The table in `docs/architecture.md`. Modules in one row do not use each other.
const ORDER: &[&[&str]] = &[
    &["model"],
    &["manifest"],
    &["cluster"],
    &["scheduler"],
    &["controllers"],
    &["simulation"],
    &["kubectl"],
    &["editing", "stored"],
    &["advice"],
    &["lesson"],
    &["view"],
    &["diagram"],
    &["report"],
    &["api", "playground", "cli"],
];

fn row(module: &str) -> Option<usize> {
    ORDER.iter().position(|row| row.contains(&module))
}

fn may_use(module: &str, used: &str) -> bool {
    module == used || row(used).is_some_and(|used| Some(used) < row(module))
}

/// Removes comment lines and each `#[cfg(test)]` item, which rustfmt ends at the left margin.
fn without_tests(source: &str) -> String {
    let mut lines = source.lines().filter(|line| !line.trim_start().starts_with("//"));
    let mut code = String::new();
    while let Some(line) = lines.next() {
        if line == "#[cfg(test)]" {
            lines.find(|line| !line.starts_with(' ') && line.ends_with([';', '}']));
        } else {
            code.extend([line, "\n"]);
        }
    }
    code
}

/// The first name of each path from the crate's root, for code `depth` modules below the root.
/// A group, as in `crate::{a, b}`, gives an empty name, which no module may use.
fn used_modules(code: &str, depth: usize) -> BTreeSet<&str> {
    let up_to_root = "super::".repeat(depth);
    let paths = code.split("crate::").skip(1).chain(code.split(&up_to_root).skip(1));
    paths.filter_map(|path| path.split(|c: char| !c.is_alphanumeric() && c != '_').next()).collect()
}

/// The file and depth of a module and of all those inside it, apart from tests.
fn files_of(folder: &Path, name: &str, depth: usize) -> Vec<(PathBuf, usize)> {
    let (single, folder) = (folder.join(format!("{name}.rs")), folder.join(name));
    if single.exists() {
        return vec![(single, depth)];
    }
    let file = folder.join("mod.rs");
    let source = fs::read_to_string(&file).unwrap();
    // The folder is listed, since a macro declares the plugins' modules.
    let paths = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path());
    let names = paths.map(|path| path.file_stem().unwrap().to_str().unwrap().to_owned());
    let inner = names
        .filter(|name| {
            name != "mod"
                && !source.contains(&format!(
                    "#[cfg(test)]
mod {name};"
                ))
        })
        .flat_map(|name| files_of(&folder, &name, depth + 1));
    inner.chain([(file, depth)]).collect()
}

fn declared_modules(code: &str) -> impl Iterator<Item = &str> {
    code.lines().filter_map(|line| line.split_once("mod ")?.1.strip_suffix(';'))
}

fn read_code(file: &Path) -> String {
    without_tests(&fs::read_to_string(file).unwrap_or_else(|error| panic!("{file:?}: {error}")))
}

#[test]
fn each_module_uses_only_those_before_it() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let root = read_code(&source.join("lib.rs"));
    let modules: BTreeSet<_> = declared_modules(&root).collect();
    assert_eq!(modules, ORDER.concat().into_iter().collect(), "ORDER lists every module");
    let mut breaches = Vec::new();
    for module in modules {
        for (file, depth) in files_of(&source, module, 1) {
            let code = read_code(&file);
            let barred = used_modules(&code, depth).into_iter().filter(|it| !may_use(module, it));
            breaches.extend(barred.map(|used| format!("{} uses crate::{used}", file.display())));
        }
    }
    assert!(breaches.is_empty(), "{breaches:#?}");
}

#[test]
fn later_modules_and_those_of_the_same_row_are_barred() {
    assert!(may_use("scheduler", "model"));
    for (module, used) in
        [("model", "scheduler"), ("cli", "playground"), ("playground", "cli"), ("cli", "")]
    {
        assert!(!may_use(module, used), "{module} may use {used}");
    }
}

#[test]
fn paths_count_everywhere_but_in_comments_and_tests() {
    let code = without_tests(
        "use crate::model::Node;
// crate::advice
#[cfg(test)]
mod tests {
    use crate::cli;
}
use super::super::view;
use super::sibling;
fn last() { crate::report::text() }",
    );
    assert_eq!(used_modules(&code, 2), BTreeSet::from(["model", "report", "view"]));
}
