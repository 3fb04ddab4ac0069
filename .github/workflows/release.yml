name: Release

on:
  push:
    tags: ["v*"]
  # A manual run builds the same files and publishes nothing, unless it is on a tag.
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  site:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 22
      # This also builds dist/, so the site that is released is the one that was tested.
      - run: scripts/test
      - run: |
          cp LICENSE dist/
          tar -czf skewlab-site.tar.gz -C dist .
          npm pack
      - uses: actions/upload-artifact@v4
        with:
          name: site
          path: |
            skewlab-site.tar.gz
            skewlab-*.tgz
          if-no-files-found: error

  command:
    strategy:
      matrix:
        include:
          # musl, so that the command runs on any distribution.
          - { runner: ubuntu-latest, target: x86_64-unknown-linux-musl }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { runner: macos-latest, target: aarch64-apple-darwin }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      # The presets are compiled in, so they must have the same bytes on Windows.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v7
      - run: |
          rustup toolchain install stable --profile minimal --target "$TARGET" --no-self-update
          cargo +stable build --release --locked -p skewlab --target "$TARGET"
      - name: Try the command
        run: |
          echo '{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: web, image: web}]}}' |
            "target/$TARGET/release/skewlab" run -
      - name: Pack the command
        run: |
          if [[ $RUNNER_OS == Windows ]]; then
            7z a "skewlab-$TARGET.zip" "./target/$TARGET/release/skewlab.exe" LICENSE
          else
            tar -czf "skewlab-$TARGET.tar.gz" LICENSE -C "target/$TARGET/release" skewlab
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: skewlab-${{ matrix.target }}.*
          if-no-files-found: error

  publish:
    if: github.ref_type == 'tag'
    needs: [site, command]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: |
          sha256sum skewlab-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" skewlab-* SHA256SUMS --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
