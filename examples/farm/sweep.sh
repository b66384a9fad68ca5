#!/usr/bin/env bash
#SBATCH --job-name=silt-sweep --gpus=1 --cpus-per-task=8 --requeue
# Records a scene once for each value of one key, into DIR/VALUE, with statistics.
# Usage: sweep.sh SCENE DIR KEY VALUE...                      with GNU parallel, on $WORKERS (2) workers
#        sbatch --array=0-2 sweep.sh SCENE DIR KEY A B C      a task for each value
# $RECORD_OPTIONS has more options for `silt record`, such as "--format exr --passes depth".
set -euo pipefail
declare -r scene=$1 out=$2 key=$3
declare -ra values=("${@:4}")

# Prints the device for $SILT_WORKER (from 1), or nothing where there is no GPU and none was allocated.
# chunk.sh and sweep.sh each have this function, because sbatch runs a lone copy of a script.
choose_device() {
    local -r allocation=${CUDA_VISIBLE_DEVICES:-${SLURM_STEP_GPUS:-${SLURM_JOB_GPUS:-}}}
    local -a allocated=() visible=() own=() alike=() model=()
    local info line id
    info=$(silt info) || return
    while read -r line; do
        if [[ $line != *', in software' && $line != *': not usable: '* &&
            $line =~ ^device\ ([0-9]+)[^:]*:\ (.*) ]]; then
            visible+=("${BASH_REMATCH[1]}")
            model[BASH_REMATCH[1]]=${BASH_REMATCH[2]}
        fi
    done <<<"$info"

    [[ $allocation = -1 || $allocation = NoDevFiles ]] || IFS=, read -ra allocated <<<"$allocation"
    if ((${#allocated[@]} == 0 || ${#visible[@]} <= ${#allocated[@]})); then
        own=("${visible[@]}")
    else # No cgroup hides the other jobs' GPUs, and EGL does not read the allocation.
        for id in "${allocated[@]}"; do
            [[ $id != GPU-* ]] || id=$(nvidia-smi --query-gpu=index,uuid --format=csv,noheader |
                awk -F', ' -v uuid="$id" 'index($2, uuid) == 1 { print $1 }')
            [[ $id =~ ^(0|[1-9][0-9]*)$ && ${model[id]:-} ]] && own+=("$id")
        done
    fi
    if ((${#allocated[@]} > 0 && ${#own[@]} == 0)); then
        printf '%s was allocated GPU %s, but silt cannot find it. Is the driver missing?\n%s\n' \
            "$HOSTNAME" "$allocation" "$info" >&2
        return 1
    fi

    for id in "${own[@]}"; do # Another model would give other bits.
        [[ ${model[id]} != "${model[own[0]]}" ]] || alike+=("$id")
    done
    ((${#alike[@]} == 0)) || echo "${alike[(${SILT_WORKER:-1} - 1) % ${#alike[@]}]}"
}

if [ -z "${SLURM_ARRAY_TASK_ID:-}" ]; then
    seq 0 $((${#values[@]} - 1)) | parallel --jobs "${WORKERS:-2}" \
        "SILT_WORKER={%} SLURM_ARRAY_TASK_ID={} $(printf '%q ' "$0" "$@")"
else
    declare -r value=${values[SLURM_ARRAY_TASK_ID]}
    device=$(choose_device)
    read -ra more <<<"${RECORD_OPTIONS:-}"
    exec silt record "$scene" ${device:+--device "$device"} --set "$key=$value" -o "$out/$value" \
        --stats "$out/$value/stats.csv" --skip-existing --quiet "${more[@]}"
fi
