name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    env:
      # Each new release brings lints of its own.
      RUSTUP_TOOLCHAIN: "1.95"
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      # .ci/run is not root here. The runner's image has Chromium and Firefox already.
      - run: sudo apt-get update && sudo apt-get install --yes --no-install-recommends libreoffice-calc-nogui
      - run: .ci/run
