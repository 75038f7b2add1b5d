# Tests on the three systems. A tag also builds wheels and plain binaries, and publishes nothing.
name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: cargo test --locked
      - run: python -m pip install ./python pytest
      - run: python -m pytest "$GITHUB_WORKSPACE/python/tests"
        working-directory: ${{ runner.temp }}

  build:
    if: github.ref_type == 'tag'
    needs: test
    strategy:
      matrix:
        include:
          - { os: ubuntu-22.04, program: queens }
          - { os: ubuntu-22.04-arm, program: queens }
          - { os: macos-latest, program: queens }
          - { os: windows-latest, program: queens.exe }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: cargo build --release --locked && target/release/queens verify --up-to 15
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --locked --manifest-path python/Cargo.toml --out dist
          manylinux: auto
      - uses: actions/upload-artifact@v4
        with:
          name: queens-${{ matrix.os }}
          path: |
            dist/*.whl
            target/release/${{ matrix.program }}
