# Builds the packages of a tag such as v0.2.0, and attaches them to a draft of its release.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  package:
    strategy:
      matrix:
        system: [ubuntu-latest, ubuntu-24.04-arm, macos-latest]
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v4
      - name: Check that the tag is the version
        run: grep -qxF "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - run: ./dev package
      - name: Try the packed command line on a trace
        run: |
          tar -xzf target/rankline-[0-9]*.tar.gz -C "$RUNNER_TEMP"
          "$RUNNER_TEMP/rankline" waits tests/traces/lam-stencil-16 | grep "Rank 5 makes the others wait"
      - name: Keep one copy of the site
        if: matrix.system != 'ubuntu-latest'
        run: rm target/rankline-site-*.tar.gz
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: target/rankline-*.tar.gz
          if-no-files-found: error

  publish:
    needs: package
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum rankline-*.tar.gz > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --verify-tag rankline-*.tar.gz SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
