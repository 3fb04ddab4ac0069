name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 22
      # Trunk and wasm-bindgen, which take minutes to build.
      - uses: actions/cache@v6
        with:
          path: ~/.cache/skewlab
          key: tools-${{ runner.os }}-${{ hashFiles('scripts/tools.sh', 'app/Cargo.toml') }}
      # This also builds dist/, so the site that is deployed is the one that was tested.
      - run: scripts/test
      - uses: actions/upload-pages-artifact@v5
        with:
          path: dist

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
