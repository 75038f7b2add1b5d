#!/bin/bash
#SBATCH --ntasks=1
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --output=shard-%a.log
#
# One element of the job array, run in the checkpoint folder: count.sbatch PROGRAM N SHARDS
#
# SHARDS is passed in because SLURM_ARRAY_TASK_COUNT is wrong when a few shards are resubmitted.
#   QUEENS_MARGIN   seconds to stop before the allocation ends (default 30)
set -euo pipefail

program=$1 n=$2 shards=$3
shard=$SLURM_ARRAY_TASK_ID
job=${SLURM_ARRAY_JOB_ID}_$shard
threads=${SLURM_CPUS_PER_TASK:-$SLURM_CPUS_ON_NODE}
options=(--checkpoint . --shard "$shard/$shards" --threads "$threads" --format json)

# Both are in MiB, and 0 means the whole node.
memory=${SLURM_MEM_PER_NODE:-$((${SLURM_MEM_PER_CPU:-0} * threads))}
if ((memory > 0)); then
    options+=(--memory "$((memory * 9 / 10))MiB")
fi

# A job that reaches its time limit is ended, not requeued, so stop short of it.
# The time left is [[days-]hours:]minutes:seconds, or a word such as UNLIMITED.
left=$(squeue --noheader --jobs="$job" --format=%L)
if [[ $left =~ ^(([0-9]+)-)?(([0-9]+):)?([0-9]+):([0-9]+)$ ]]; then
    part=("${BASH_REMATCH[@]}")
    seconds=$((((10#0${part[2]} * 24 + 10#0${part[4]}) * 60 + 10#${part[5]}) * 60 + 10#${part[6]}))
    seconds=$((seconds - ${QUEENS_MARGIN:-30}))
    options+=(--time-limit "$((seconds > 1 ? seconds : 1))s")
fi

# A requeue signals the shell too. It must wait while the count syncs its file.
trap : TERM
echo "$(date -u +%FT%TZ) job $job, restart ${SLURM_RESTART_COUNT:-0}: ${options[*]}"
status=0
report=$("$program" count "$n" "${options[@]}") || status=$?
echo "$report"
if ((status != 3)); then
    exit $status
fi

# Without this, tasks longer than the time limit would be requeued for ever.
[[ $report =~ \"tasks_done\":([0-9]+) ]]
progress="$job ${BASH_REMATCH[1]}"
if [[ -f shard-$shard.progress && $(<"shard-$shard.progress") == "$progress" ]]; then
    echo "no task finished within the time limit: submit again with a longer --time" >&2
    exit 1
fi
echo "$progress" >"shard-$shard.progress"
scontrol requeue "$job"
# An exit of 0 before the requeue takes effect would release the merge job.
exit 3
