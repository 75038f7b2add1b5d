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

counts() {
    queens count 0..22 --format csv >counts.csv
}

# Audits a share of the checkpoint in a work folder, and puts its export in place of the old one.
audit_and_export() {
    local work=$1 share=$2 export=$3
    queens audit "$work" --share "$share"
    rm -r "$export"
    queens report "$work" --export "$export"
}

# Hours of work. It keeps its checkpoint in the folder Q26, and goes on from what that holds.
q26() {
    local work=${Q26:?name a folder for the checkpoint in Q26}
    queens count 26 --checkpoint "$work"
    audit_and_export "$work" 1% q26
}

# Hours of work. It keeps its checkpoints in the folder TERMS, and goes on from what that holds.
terms() {
    local work=${TERMS:?name a folder for the checkpoints in TERMS} term
    queens sequence A099152 0..22 --checkpoint "$work" >terms/b099152.txt
    queens sequence A032522 1..39 --checkpoint "$work" >terms/b032522.txt
    for n in {1..39}; do queens sequence A260319 "$n" --checkpoint "$work/A032522-$n"; done >terms/b260319.txt
    queens sequence A032522 41 --checkpoint "$work/A032522-41"
    for term in A099152-22 A032522-41; do
        audit_and_export "$work/$term" 2% "terms/$term"
    done
}

# Prints the last term that each sequence reaches in so many seconds. One that differs from the published one ends the script.
sequences() {
    local terms name first last
    queens sequence --format json | jq -r '"\(.sequence) \(.first) \(.published_to)"' | while read -r name first last; do
        terms=$(queens sequence "$name" "$first..$last" -j 1 --time-limit "${SEQUENCE_SECONDS:-4}s") || (($? == 3))
        echo "$name $(tail -n 1 <<<"$terms")"
    done
}

for part in ${*:-bench many_cores counts}; do
    case $part in
    bench | many_cores | counts | sequences | terms | q26) "$part" ;;
    *) echo "$0 has no part called $part" >&2 && exit 2 ;;
    esac
done
