#!/bin/bash
#SBATCH --ntasks=1
#SBATCH --cpus-per-task=1
#SBATCH --time=15
#SBATCH --output=merge.log
#
# Runs in the checkpoint folder after the arrays, however they ended. It needs up to 1 GiB, which it leaves to
# its submitter to ask for, since sbatch takes only one of --mem and --mem-per-cpu:
#
#   merge.sbatch PROGRAM [N SHARDS [AUDIT OPTIONS]]
set -euo pipefail

program=$1
rm -f total.txt
status=0
# An audit's shards need not be the count's.
shards=()
(($# != 3)) || shards=(--shards "$3")
said=$("$program" merge . ${shards[@]+"${shards[@]}"} 2>&1 >total.new) || status=$?
echo "$said" >&2
if ((status == 0)); then
    mv total.new total.txt
    cat total.txt
else
    rm -f total.new
fi
if ((status == 3 && $# == 3)); then
    printf 'Submit next, with your sbatch options:\nARRAY=%s submit.sh %s %s %q\n' "${said##*--array=}" "$2" "$3" "$PWD"
elif ((status == 0 && $# == 4)); then
    "$program" report . >report.md
    echo "report.md says how many tasks are audited. If an element failed, submit again with AUDIT='$4'."
fi
exit $status
