name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  package:
    strategy:
      fail-fast: false
      matrix:
        # A Linux program runs on the C library it was built with, and on later ones.
        system: [ubuntu-22.04, ubuntu-22.04-arm, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup update --no-self-update stable
      - run: packaging/build
      - name: Check that the tag is the version
        run: test "$(target/release/trap15 --version)" = "trap15 ${GITHUB_REF_NAME#v}"
      - name: Test the code that differs between systems
        run: cargo test --release --locked --lib
      - name: Run a program on each machine
        run: |
          for example in bullseye/bullseye.X68 bullseye/bullseye-amiga.s c64/hello/hello.a; do
            target/release/trap15 run "examples/$example" --frames 50
          done
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: target/packages/*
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
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}
