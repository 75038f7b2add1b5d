#!/bin/bash
#SBATCH --ntasks=1
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --output=shard-%a.log
#
# One element of a job array, run in the checkpoint folder:
#
#   count.sbatch PROGRAM N SHARDS [FIRST [AUDIT OPTIONS]]
#
# Its shard is FIRST plus its index. SHARDS is passed in because SLURM_ARRAY_TASK_COUNT is wrong
# when a few shards are submitted again.
#   QUEENS_MARGIN   seconds to stop before the allocation ends (default 60)
#   QUEENS_PAUSE    seconds to wait before asking a busy controller again (default 5, growing)
set -euo pipefail

program=$1 n=$2 shards=$3
shard=$((${4:-0} + SLURM_ARRAY_TASK_ID))
job=${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID
threads=${SLURM_CPUS_PER_TASK:-$SLURM_CPUS_ON_NODE}
command=(count "$n" --checkpoint .)
[[ -z ${5:-} ]] || read -ra command <<<"audit . $5"
options=(--shard "$shard/$shards" --threads "$threads" --format json)

# Both are in MiB. With neither, or 0, take half of the node's memory by our share of its CPUs.
memory=$((${SLURM_MEM_PER_NODE:-$((${SLURM_MEM_PER_CPU:-0} * threads))} * 9 / 10))
if ((memory == 0)); then
    cpus=$(getconf _NPROCESSORS_ONLN)
    node=$(($(getconf _PHYS_PAGES) * $(getconf PAGE_SIZE) >> 20))
    memory=$((node * (threads < cpus ? threads : cpus) / cpus / 2))
fi
options+=(--memory "${memory}MiB")

# This job's own cluster is the one to ask, and scontrol dies if it is given several.
unset SLURM_CLUSTERS

# A busy controller times out, and many calls at once make it busier. Once the end of the allocation is
# known, no try and no pause goes past it.
end=
patiently() {
    local try spare=600 pause=${QUEENS_PAUSE:-5} wait
    for try in 1 2 3 4 5; do
        [[ -z $end ]] || spare=$((end - SECONDS - 2))
        ((spare > 0 || try == 1)) || return 1
        timeout $((spare > 1 ? spare : 1)) "$@" && return
        [[ -z $end ]] || spare=$((end - SECONDS - 2))
        wait=$((pause * try / 2 + RANDOM % (pause + 1)))
        ((try == 5 || spare <= 0)) || sleep $((wait < spare / 4 ? wait : spare / 4))
    done
    return 1
}

# squeue filters by these, so they could hide this job.
unset "${!SQUEUE_@}"

# A job that reaches its time limit is ended, not requeued, so stop short of it. squeue gives the time
# left as [[days-]hours:]minutes:seconds, or as a word such as UNLIMITED.
seconds=
if ((${SLURM_JOB_END_TIME:-0} > $(date +%s))); then
    seconds=$((SLURM_JOB_END_TIME - $(date +%s)))
elif ! left=$(patiently squeue --noheader --jobs="$job" --format=%L) || [[ -z $left ]]; then
    echo "warning: squeue gave no time limit for job $job, so it cannot requeue itself before that" >&2
elif [[ $left =~ ^(([0-9]+)-)?(([0-9]+):)?([0-9]+):([0-9]+)$ ]]; then
    part=("${BASH_REMATCH[@]}")
    seconds=$((((10#0${part[2]} * 24 + 10#0${part[4]}) * 60 + 10#${part[5]}) * 60 + 10#${part[6]}))
fi
if [[ -n $seconds ]]; then
    end=$((SECONDS + seconds))
    seconds=$((seconds - ${QUEENS_MARGIN:-60}))
    options+=(--time-limit "$((seconds > 1 ? seconds : 1))s")
fi

# A requeue signals the shell too. It must wait while the program syncs its file.
trap : TERM
echo "$(date -u +%FT%TZ) job $job, restart ${SLURM_RESTART_COUNT:-0}: ${command[*]} ${options[*]}"
status=0
report=$("$program" "${command[@]}" "${options[@]}") || status=$?
echo "$report"
if ((status != 3)); then
    exit $status
fi

# Without this, tasks longer than the time limit would be requeued for ever.
if [[ $report =~ \"tasks_counted\":0[,}] ]]; then
    echo "no task finished within the time limit: submit again with a longer --time" >&2
    exit 1
fi
# The requeue ends this script, perhaps before scontrol has its answer.
trap 'exit 3' TERM
patiently scontrol requeue "$job" || echo "job $job could not requeue itself: submit its shard again" >&2
exit 3
