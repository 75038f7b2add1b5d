#!/bin/bash
#SBATCH --ntasks=1
#SBATCH --output=merge.log
#
# Runs in the checkpoint folder after the array: merge.sbatch PROGRAM
set -euo pipefail

total=$("$1" merge .)
echo "$total" | tee total.txt
