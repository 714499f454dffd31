# A tag such as v0.2.0 makes a draft release. Started by hand, it only builds and checks.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.95"

defaults:
  run:
    shell: bash

jobs:
  binary:
    strategy:
      fail-fast: false
      matrix:
        include: &systems
          - { runner: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    env:
      CARGO_BUILD_TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo build --release --locked --package bronca
      - run: cargo test --release --locked --package bronca-platform
      - name: Train and score
        run: |
          bronca=target/$CARGO_BUILD_TARGET/release/bronca
          "$bronca" train sample/posts.tsv --out "$RUNNER_TEMP/model"
          "$bronca" score "$RUNNER_TEMP/model" --text "eres un idiota" | grep ,true
          "$bronca" score --text "eres un idiota" | grep ,true
      - name: Pack
        run: |
          name=bronca-$CARGO_BUILD_TARGET
          mkdir "$name" dist
          cp LICENSE README.md "$name"
          if [[ $RUNNER_OS == Windows ]]; then
            cp "target/$CARGO_BUILD_TARGET/release/bronca.exe" "$name"
            7z a "dist/$name.zip" "$name"
          else
            cp "target/$CARGO_BUILD_TARGET/release/bronca" "$name"
            tar -czf "dist/$name.tar.gz" "$name"
          fi
      - uses: actions/upload-artifact@v6
        with:
          name: binary-${{ matrix.target }}
          path: dist

  wheel:
    strategy:
      fail-fast: false
      matrix:
        include: *systems
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          rust-toolchain: ${{ env.RUSTUP_TOOLCHAIN }}
          manylinux: "2_28"
          args: --release --locked --out dist
      - name: Install and score
        run: |
          python -m pip install dist/*.whl
          bronca score --text "eres un idiota" | grep ,true
      - uses: actions/upload-artifact@v6
        with:
          name: wheel-${{ matrix.target }}
          path: dist

  draft:
    if: github.ref_type == 'tag'
    needs: [binary, wheel]
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          path: dist
          merge-multiple: true
      - working-directory: dist
        run: sha256sum bronca* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes dist/*
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
