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
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: cargo test --locked
      - run: python -m pip install ./python -r python/tests/requirements.txt
      - run: python -m pytest "$GITHUB_WORKSPACE/python/tests"
        working-directory: ${{ runner.temp }}

  build:
    if: github.ref_type == 'tag'
    needs: test
    strategy:
      matrix:
        include:
          - { os: ubuntu-24.04, program: queens }
          - { os: ubuntu-24.04-arm, program: queens }
          - { os: macos-latest, program: queens }
          - { os: windows-latest, program: queens.exe }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - if: runner.os == 'Linux'
        run: scripts/portable.sh
      - if: runner.os != 'Linux'
        run: |
          cargo build --release --locked
          python -m pip wheel --no-deps --wheel-dir dist ./python
          cp target/release/${{ matrix.program }} dist
      - run: dist/${{ matrix.program }} verify --up-to 15
      # An artifact keeps no permissions, but an archive inside it does.
      - run: tar -czf dist/queens.tar.gz -C dist ${{ matrix.program }}
      - uses: actions/upload-artifact@v7
        with:
          name: queens-${{ matrix.os }}
          path: |
            dist/*.whl
            dist/queens.tar.gz
