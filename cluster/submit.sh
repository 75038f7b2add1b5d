#!/bin/bash
# Submits a count or an audit as Slurm job arrays, and a merge job that follows them.
#
#   submit.sh N SHARDS DIR [sbatch options]
#
# DIR must be on a file system that every node shares. The total appears in DIR/total.txt, or
# DIR/merge.log says what to submit next.
#   QUEENS          the program, if it is not `queens` on the PATH
#   ARRAY           the shards to run, if not all, as sbatch's --array takes them; that works too
#   AUDIT           options of `queens audit`, such as "--share 2%", to audit instead of counting.
#                   A sample with no --seed gets a random one, which all its shards share
#   MERGE_OPTIONS   more sbatch options for the merge job
set -euo pipefail

usage() {
    echo "${1:-usage: $0 N SHARDS DIR [sbatch options]}" >&2
    exit 2
}
(($# >= 3)) && [[ $1 =~ ^[0-9]+$ && $2 =~ ^[1-9][0-9]*$ ]] || usage
n=$1 shards=$2 folder=$3
shift 3
scripts=$(dirname "$(realpath "$0")")
program=$(command -v "${QUEENS:-queens}") || usage "cannot find ${QUEENS:-queens}: put it on the PATH, or set QUEENS"
program=$(realpath "$program")

if [[ -n ${AUDIT:-} && ! " $AUDIT " =~ [[:space:]]--(seed|all|task)[=[:space:]] ]]; then
    AUDIT+=" --seed $(od -An -N8 -tu8 /dev/urandom | tr -d ' ')"
    echo "To run shards of this audit again, give AUDIT='$AUDIT'" >&2
fi

# The merge job is small, so it gets only the options that say where it may run and who pays.
shared=(account partition qos reservation clusters constraint wckey comment mail-user mail-type)

# The long name of one of those options, or of --array. sbatch takes any unique start of a long name.
long_name() {
    local name start=${1%%=*}
    case $1 in
    -a*) echo array ;;
    -A*) echo account ;;
    -p*) echo partition ;;
    -q*) echo qos ;;
    -M*) echo clusters ;;
    -C*) echo constraint ;;
    --??*) for name in array "${shared[@]}"; do [[ --$name != "$start"* ]] || { echo "$name" && break; }; done ;;
    esac
}

wanted=${ARRAY:-${SBATCH_ARRAY_INX:-}} clusters=${SBATCH_CLUSTERS:-${SLURM_CLUSTERS:-}}
options=() merge_options=() after=
while (($# > 0)); do
    name=$(long_name "$1") words=("$1") value=
    if [[ -z $name ]]; then
        :
    elif [[ $1 == --*=* ]]; then
        value=${1#*=}
    elif [[ $1 == -[!-]?* ]]; then
        value=${1:2}
    else
        (($# > 1)) || usage "$1 needs a value"
        value=$2 words+=("$2")
    fi
    shift ${#words[@]}
    case $name in
    array) wanted=$value && continue ;;
    clusters) clusters=$value ;;
    esac
    options+=("${words[@]}")
    [[ -z $name ]] || merge_options+=("${words[@]}")
done

throttle=
[[ $wanted != *%* ]] || throttle=%${wanted#*%} wanted=${wanted%%%*}
IFS=, read -ra ranges <<<"${wanted:-0-$((shards - 1))}"
chosen=()
for range in "${ranges[@]}"; do
    [[ $range =~ ^([0-9]+)(-([0-9]+)(:([1-9][0-9]*))?)?$ ]] || usage "cannot read '$range' as shards: write them like 0,3-5"
    first=$((10#${BASH_REMATCH[1]})) last=$((10#${BASH_REMATCH[3]:-${BASH_REMATCH[1]}}))
    ((first <= last && last < shards)) || usage "there are no shards $range: they are 0 to $((shards - 1))"
    for ((shard = first; shard <= last; shard += ${BASH_REMATCH[5]:-1})); do chosen[shard]=1; done
done

# If this runs inside a job, that job's memory, CPUs and end would pass for those of the new ones. The
# variables that sbatch itself reads stay.
for name in $(compgen -e); do
    case $name in
    SLURM_CONF | SLURM_CONF_SERVER | SLURM_CLUSTERS | SLURM_JWT) ;;
    SLURM_HINT | SLURM_UMASK | SLURM_EXIT_ERROR | SLURM_DEBUG_FLAGS | SLURM_STEP_KILLED_MSG_NODE_ID) ;;
    SLURM_* | SBATCH_ARRAY_INX) unset "$name" ;;
    esac
done

mkdir -p -- "$folder"
folder=$(realpath -- "$folder")

# scontrol dies if it is given several clusters, so each is asked by itself.
configs() {
    local name names
    IFS=, read -ra names <<<"${clusters/#all/}"
    for name in "${names[@]:-}"; do
        env -u SLURM_CLUSTERS scontrol ${name:+"--clusters=$name"} show config 2>/dev/null || true
    done
}
config=$(configs)
least() { sed -n "s/$1\([1-9][0-9]*\).*/\1/p" <<<"$config" | sort -n | sed -n 1p; }
# One bounds an element's index, and the other the number of elements.
size=$(least '^MaxArraySize *= *') most=$(least '^SchedulerParameters.*max_array_tasks=')
size=${size:-1001}
((${most:-size} >= size)) || size=$most
job=queens-$n${AUDIT:+-audit}
arrays=() chosen_cluster=

# Slurm bounds an element's index, so each array has its own first shard: submit FIRST INDEXES
submit() {
    local id
    # On a multi-cluster site, --parsable prints ID;CLUSTER.
    if ! id=$(sbatch --parsable --job-name="$job" --chdir="$folder" --output="${AUDIT:+audit-}shard-${3}%a.log" \
        ${options[@]+"${options[@]}"} ${chosen_cluster:+"$chosen_cluster"} ${after:+"$after"} --array="$2$throttle" \
        "$scripts/count.sbatch" "$program" "$n" "$shards" "$1" ${AUDIT:+"$AUDIT"}); then
        echo "the shards from $1 on were not submitted${arrays[*]:+, but array ${arrays[*]} was}" >&2
        exit 1
    fi
    arrays+=("${id%%;*}")
    # Given several clusters, sbatch picks one each time, but a job can only wait for one on its own.
    [[ $id != *\;* ]] || chosen_cluster=--clusters=${id#*;}
    # A throttle holds for one array, so the next waits.
    after=${throttle:+--dependency=afterany:${id%%;*}}
}

base=0 indexes= start= previous=
end_range() { [[ -z $start ]] || indexes+=${indexes:+,}$start$( ((previous == start)) || echo "-$previous"); start=; }
end_array() { end_range; [[ -z $indexes ]] || submit "$base" "$indexes" "$( ((base == 0)) || echo "$base+")"; indexes=; }
for shard in "${!chosen[@]}"; do
    if ((shard >= base + size)); then
        end_array
        base=$((shard / size * size))
    fi
    [[ $previous == $((shard - base - 1)) ]] || end_range
    previous=$((shard - base))
    start=${start:-$previous}
done
end_array

ids=$(IFS=:; echo "${arrays[*]}")
read -ra more <<<"${MERGE_OPTIONS:-}"
# sbatch takes only one kind of memory option, and a site may insist on the kind that the count has.
if [[ " ${more[*]:-}" =~ \ --mem(=|\ |-per-) ]]; then
    :
elif [[ " ${options[*]:-}" == *" --mem-per-c"* || -n ${SBATCH_MEM_PER_CPU:-} ]]; then
    more+=(--mem-per-cpu=1G)
else
    more+=(--mem=1G)
fi
if ! merge=$(env -u SBATCH_EXCLUSIVE -u SBATCH_TIMELIMIT -u SBATCH_MEM_PER_NODE -u SBATCH_MEM_PER_CPU \
    -u SBATCH_MEM_PER_GPU -u SBATCH_GRES sbatch --parsable --job-name="$job-merge" --chdir="$folder" ${merge_options[@]+"${merge_options[@]}"} \
    ${more[@]+"${more[@]}"} ${chosen_cluster:+"$chosen_cluster"} --dependency="afterany:$ids" \
    "$scripts/merge.sbatch" "$program" "$n" "$shards" ${AUDIT:+"$AUDIT"}); then
    echo "array ${ids//:/,}"
    echo "the array is submitted, but the merge job was refused: run \`queens merge\` on $folder when it ends" >&2
    exit 1
fi
echo "array ${ids//:/,} merge ${merge%%;*}"
