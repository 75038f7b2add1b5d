#!/bin/bash
# Submits a count as a Slurm job array, and a merge job that follows it.
#
#   cluster/submit.sh N SHARDS DIR [sbatch options]
#
# DIR must be on a file system that every node shares. The total appears in DIR/total.txt.
#   QUEENS   the program, if it is not `queens` on the PATH
#   ARRAY    the shards to run, as `queens merge` lists them, if not all
set -euo pipefail

if (($# < 3)) || ! [[ $1 =~ ^[0-9]+$ && $2 =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: $0 N SHARDS DIR [sbatch options]" >&2
    exit 2
fi
n=$1 shards=$2 folder=$3
shift 3
scripts=$(dirname "$(realpath "$0")")
if ! program=$(command -v "${QUEENS:-queens}"); then
    echo "cannot find ${QUEENS:-queens}: put it on the PATH, or set QUEENS" >&2
    exit 2
fi
program=$(realpath "$program")
mkdir -p -- "$folder"
folder=$(realpath -- "$folder")

# On a multi-cluster site, --parsable prints ID;CLUSTER.
array=$(sbatch --parsable --job-name="queens-$n" --chdir="$folder" "$@" \
    --array="${ARRAY:-0-$((shards - 1))}" "$scripts/count.sbatch" "$program" "$n" "$shards")
merge=$(sbatch --parsable --job-name="queens-$n-merge" --chdir="$folder" "$@" --cpus-per-task=1 \
    --dependency="afterok:${array%%;*}" "$scripts/merge.sbatch" "$program")
echo "array ${array%%;*} merge ${merge%%;*}"
