#!/bin/bash
# Makes the files of this folder again, on an idle machine: results/make.sh [PART...]
set -euo pipefail
cd "$(dirname "$0")"
if [[ -z ${QUEENS:-} ]]; then
    cargo build --release --locked
    QUEENS=$(realpath "${CARGO_TARGET_DIR:-../target}/release/queens")
fi
queens() { "$QUEENS" "$@"; }

bench() {
    queens bench --format markdown >default.md
    queens bench 14 --engine array,stack,bitmask,parity --simd none -j 1 --runs 3 --warmup 0 --format markdown >engines.md
    queens bench 18 --engine parity --simd "$(instruction_sets)" -j 1 --runs 3 --format markdown >simd.md
    queens bench 12..17 -j 1 --runs 3 --warmup 0 --format csv --plot growth.svg >growth.csv
    queens bench 20 --engine parity --runs 3 --warmup 0 --format json --plot threads.svg >threads.json
}

instruction_sets() {
    queens verify --up-to 0 --format json | jq -r '.simd // empty' | sort -u | paste -sd,
}

many_cores() {
    cargo bench --locked --bench many_cores >many-cores.md
}

scores() {
    for _ in {1..5}; do queens score --format json; done >scores.json
}

counts() {
    queens count 0..22 --format csv >counts.csv
}

# Hours of work, so it runs only when named, and goes on from what q25 holds.
q25() {
    queens count 25 --checkpoint q25
    queens audit q25 --share 1%
    queens report q25 >q25-report.md
}

# The half turn past the end of our copy of A260319, with a sampled audit of each term.
symmetric() {
    local n folder
    printf 'n\tA032522\tA260319\tcpu_seconds\ttasks\ttasks_audited\n' >symmetric.tsv
    for n in ${SYMMETRIC_BOARDS:-27 28 29 30 31 32 33 34 35 37 39}; do
        folder=$(mktemp -d)
        printf '%s\t' "$n" $(for name in A032522 A260319; do queens sequence $name "$n" --checkpoint "$folder" | cut -d' ' -f2; done)
        queens audit "$folder" --sample 2 --seed "$n" >&2
        queens report "$folder" --format json | jq -r '[([.hosts[].cpu_seconds] | add | round), .tasks_total, .tasks_audited] | @tsv'
        rm -r "$folder"
    done >>symmetric.tsv
}

# Hours of work, so it runs only when named, and goes on from what half41 holds.
half41() {
    queens sequence A032522 41 --checkpoint half41
    queens audit half41 --task 1782,1891,1994
    queens report half41 --format markdown >half41-report.md
}

# Each sequence gets so many seconds. A term that differs from the published one ends the script.
sequences() {
    local terms
    printf 'sequence\tfirst\tlast\n' >sequences.tsv
    queens sequence | tail -n +2 | while read -r name indexes published _; do
        terms=$(timeout --preserve-status "${SEQUENCE_SECONDS:-6}" "$QUEENS" sequence "$name" "${indexes%..*}..$published") ||
            (($? == 143))
        printf '%s\t%s\t%s\n' "$name" "${indexes%..*}" "$(tail -n 1 <<<"$terms" | cut -d' ' -f1)" >>sequences.tsv
    done
}

for part in ${*:-bench many_cores scores counts sequences symmetric}; do
    case $part in
    bench | many_cores | scores | counts | q25 | sequences | symmetric | half41) "$part" ;;
    *) echo "$0 has no part called $part" >&2 && exit 2 ;;
    esac
done
