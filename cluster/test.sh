#!/bin/bash
# Counts as a job array on a real one-node Slurm, through a requeue and a time limit, and audits.
#
#   sudo cluster/test.sh target/release/queens
#
# It needs Debian's slurmctld, slurmd, slurm-client, munge and iproute2.
set -euo pipefail

# A network of its own keeps the daemons from listening to anybody else.
if [[ ${1:-} != --inside ]]; then
    exec unshare -n "$0" --inside "$(realpath "${1:?usage: $0 PROGRAM}")"
fi
export QUEENS=$2
scripts=$(dirname "$(realpath "$0")")
# With loopback alone, Slurm resolves no address.
ip link set lo up
ip link add slurm0 type veth peer name slurm1
ip address add 192.0.2.1/24 dev slurm0
ip link set slurm0 up

work=$(mktemp -d)
chmod 755 "$work"
folder="$work/a count's folder"
export SLURM_CONF=$work/slurm.conf
daemons=()

finish() {
    local status=$?
    if ((status != 0)); then
        tail -n 20 "$work"/*.out "$folder"/*.log >&2 || true
        timeout 10 scancel --partition=main || true
    fi
    for ((i = ${#daemons[@]} - 1; i >= 0; i--)); do
        kill "${daemons[i]}" || true
        wait "${daemons[i]}" || true
    done
    rm -rf "$work"
    exit $status
}
trap finish EXIT

start() {
    "$@" >"$work/$1.out" 2>&1 &
    daemons+=($!)
}

# await WHAT COMMAND...
await() {
    local deadline=$((SECONDS + 600))
    until "${@:2}"; do
        if ((SECONDS > deadline)); then
            echo "gave up waiting for $1" >&2
            exit 1
        fi
        sleep 0.2
    done
}

mkdir "$work/state" "$work/spool"
echo CgroupPlugin=cgroup/v1 >"$work/cgroup.conf"
cat >"$SLURM_CONF" <<END
ClusterName=local
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$work/munge.sock
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
DefMemPerCPU=1024
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
NodeName=node NodeHostname=localhost NodeAddr=127.0.0.1 CPUs=2 RealMemory=4096
PartitionName=main Nodes=node Default=YES State=UP
END

mungekey --create --keyfile="$work/munge.key"
start munged --foreground --force --key-file="$work/munge.key" --socket="$work/munge.sock" \
    --pid-file="$work/munged.pid" --seed-file="$work/munge.seed"
await munge test -S "$work/munge.sock"
start slurmctld -D
start slurmd -D -N node
is_idle() { [[ $(sinfo --noheader --format=%t 2>/dev/null) == idle ]]; }
await "the node" is_idle

# Each element has time for about five tasks on this machine, which is less than its shard of 16 takes.
allowed=$("$QUEENS" count 21 --task 0 --threads 1 --format json --quiet | jq '[5 * .seconds + 1, 50] | min | ceil')
submitted=$(QUEENS_MARGIN=$((60 - allowed)) "$scripts/submit.sh" 21 3 "$folder" --time=1 --cpus-per-task=1 --mem=500M)
read -r _ array _ _ <<<"$submitted"

has_a_task() { grep --quiet --no-messages '"task"' "$folder"/*-shard0of3-*.jsonl; }
await "a finished task" has_a_task
scontrol requeue "${array}_0"

# A requeued element would wait about two minutes. It must wait a little, as slurmd refuses to
# launch a job in the second that it killed it.
is_over() {
    local pending
    pending=$(squeue --noheader --array --states=PENDING --name=queens-21,queens-21-audit --format=%i)
    sleep 3
    for job in $pending; do
        scontrol update job="$job" StartTime=now 2>/dev/null || true
    done
    [[ -z $(squeue --noheader --name=queens-21,queens-21-audit) && ! $(squeue --noheader --format=%r) =~ ^(None|Dependency|Priority|Resources)$ ]]
}
await "the jobs" is_over

expect() {
    if ! grep --quiet --fixed-strings -- "$1" "$folder/$2"; then
        echo "expected '$1' in $2" >&2
        exit 1
    fi
}
expect "--threads 1 --format json --memory 450MiB --time-limit" shard-0.log
grep --quiet '"scheme":"stars-1"' "$folder"/*-shard0of3-*.jsonl
expect "was stopped" shard-0.log
expect "met its time limit" shard-1.log
expect "restart 1" shard-1.log
[[ $(<"$folder/total.txt") == 314666222712 ]]
"$QUEENS" status "$folder"

AUDIT="--share 5%" "$scripts/submit.sh" 21 2 "$folder" --array=0-1%1 --time=10 --cpus-per-task=1 --mem-per-cpu=500M
await "the audit" is_over
expect "confirm 3 of 47 tasks" report.md
echo "Slurm counted Q(21) through a requeue and its time limits, and audited a sample."
