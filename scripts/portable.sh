#!/bin/bash
# Builds a Linux program and a wheel that need no more than glibc 2.17, into the folder `dist`:
#
#   scripts/portable.sh [program] [wheel]
#
# It needs Rust, binutils, and Python with venv. Zig, which it gets from PyPI, links for the old glibc.
set -euo pipefail
cd "$(dirname "$0")/.."

glibc=2.17
target=$(uname -m)-unknown-linux-gnu
built=${CARGO_TARGET_DIR:-$PWD/target}
tools=${QUEENS_TOOLS:-$built/portable-tools}
dist=${QUEENS_DIST:-dist}
python3 -m venv "$tools"
"$tools/bin/pip" install -q 'cargo-zigbuild==0.24.*' 'ziglang==0.17.*' 'maturin>=1.9.4,<2'
export PATH=$tools/bin:$PATH CARGO_TARGET_DIR=$built
mkdir -p "$dist"

check_symbols() {
    local newest
    newest=$(objdump -T "$1" | grep -o 'GLIBC_[0-9.]*' | cut -d_ -f2 | sort -V | tail -n 1)
    if [[ $(printf '%s\n' "$newest" $glibc | sort -V | tail -n 1) != "$glibc" ]]; then
        echo "$1 needs glibc $newest, which is newer than $glibc" >&2
        exit 1
    fi
    echo "$2 needs glibc $newest"
}

program() {
    cargo-zigbuild build --release --locked --target "$target.$glibc"
    cp "$built/$target/release/queens" "$dist/queens"
    check_symbols "$dist/queens" "$dist/queens"
}

wheel() {
    local unpacked
    unpacked=$(mktemp -d)
    maturin build --release --locked --zig --compatibility manylinux2014 \
        --manifest-path python/Cargo.toml --out "$unpacked"
    python -m zipfile -e "$unpacked"/*.whl "$unpacked"
    check_symbols "$unpacked"/fastqueens/*.so "The wheel in $dist"
    mv "$unpacked"/*.whl "$dist"
    rm -r "$unpacked"
}

for part in ${*:-program wheel}; do
    case $part in
    program | wheel) "$part" ;;
    *) echo "$0 builds a program or a wheel, not $part" >&2 && exit 2 ;;
    esac
done
