name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  # The page that `trap15 pack` writes a game into is the same in every package.
  player:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - run: rustup update --no-self-update stable
      - run: packaging/web
      - uses: actions/upload-artifact@v7
        with:
          name: player
          path: target/web/player.html

  package:
    needs: player
    strategy:
      fail-fast: false
      matrix:
        # A Linux program runs on the C library it was built with, and on later ones, so it is built
        # in a container with an older one (glibc 2.35) than the runner has.
        include:
          - { system: ubuntu-24.04, container: "buildpack-deps:jammy" }
          - { system: ubuntu-24.04-arm, container: "buildpack-deps:jammy" }
          - { system: windows-latest }
          - { system: macos-latest }
    runs-on: ${{ matrix.system }}
    container: ${{ matrix.container }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v6
      - name: Install rustup in the container
        if: matrix.container
        run: |
          curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs | sh -s -- -y --profile minimal
          echo "$HOME/.cargo/bin" >>"$GITHUB_PATH"
      - run: rustup update --no-self-update stable
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - uses: actions/download-artifact@v8
        with:
          name: player
          path: target/player
      - run: packaging/build
        env:
          TRAP15_PLAYER: target/player/player.html
      - name: Check that the tag is the version
        run: test "$(target/release/trap15 --version)" = "trap15 ${GITHUB_REF_NAME#v}"
      - name: Check which C library the program needs
        if: matrix.container
        run: |
          needed=$(objdump -T target/release/trap15 | grep -o 'GLIBC_[0-9.]*')
          printf '%s\n' "$(sort -V <<<"$needed" | tail -n1)" GLIBC_2.35 | sort -V --check
      - name: Test the code that differs between systems
        run: cargo test --release --locked --workspace --lib
      - name: Run a program on each machine
        run: |
          for example in bullseye/bullseye.X68 bullseye/bullseye-amiga.s c64/hello/hello.a; do
            target/release/trap15 run "examples/$example" --frames 50
          done
      - uses: actions/upload-artifact@v7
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
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}
