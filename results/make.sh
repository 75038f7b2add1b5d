#!/bin/bash
# Makes the files of this folder again, on an idle machine: results/make.sh [bench] [estimates] [records]
set -euo pipefail
cd "$(dirname "$0")"
cargo build --release --locked
PATH=$(realpath "${CARGO_TARGET_DIR:-../target}/release"):$PATH

bench() {
    queens bench --format markdown >default.md
    queens bench 14 --engine array,stack,bitmask,parity --simd none -j 1 --runs 3 --warmup 0 --format markdown >engines.md
    queens bench 18 --engine parity --simd "$(instruction_sets)" -j 1 --runs 3 --format markdown >simd.md
    queens bench 12..17 -j 1 --runs 3 --warmup 0 --format csv --plot growth.svg >growth.csv
    queens bench 20 --engine parity --runs 3 --warmup 0 --format json --plot threads.svg >threads.json
    cargo bench --locked --bench many_cores >many-cores.md
}

instruction_sets() {
    queens verify --up-to 0 --format json | jq -r .simd | sort -u | paste -sd,
}

records() {
    queens count 0..22 --format csv >counts.csv
    for n in 23 24; do
        rm -rf "q$n"
        queens count "$n" --checkpoint "q$n" --format csv | tail -n 1 >>counts.csv
        queens audit "q$n" --sample "$((26 - n))" --seed "$n" >"q$n-audit.txt"
    done
}

estimates() {
    for n in {24..30}; do
        queens estimate "$n" --seconds "$((n < 27 ? 20 : 40))" --format json
    done >estimates.json
}

for part in ${*:-bench estimates records}; do
    case $part in
    bench | estimates | records) "$part" ;;
    *) echo "usage: $0 [bench] [estimates] [records]" >&2 && exit 2 ;;
    esac
done
