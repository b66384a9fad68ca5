#!/usr/bin/env bash
#SBATCH --job-name=silt-chunk --gpus=1 --cpus-per-task=8 --requeue
# Renders one chunk of a shot from its checkpoint, for split.sh or as a task of a Slurm array.
# Usage: chunk.sh SCENE DIR FRAMES CHUNK_LENGTH [INDEX]
#        chunk.sh SCENE DIR FRAMES CHUNK_LENGTH simulate    write every chunk's checkpoint
# $RECORD_OPTIONS has more options for `silt record`, such as "--format exr --passes depth".
set -euo pipefail
declare -r scene=$1 out=$2 task=${5:-$SLURM_ARRAY_TASK_ID}
declare -ri frames=$3 length=$4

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

device=$(choose_device)
declare -ra common=("$scene" ${device:+--device "$device"} --quiet)
read -ra more <<<"${RECORD_OPTIONS:-}"

simulate() {
    local -r pattern=${out//%/%%}/state/%d.silt
    local -ra drawn=("$out"/frame_*)
    # New checkpoints would let this renderer complete a shot that another began.
    if [[ -e ${drawn[0]} && -e $out/state/0.silt ]]; then
        silt run "${common[@]}" --frames 1 --resume "$out/state/0.silt" --same-renderer
    fi
    silt run "${common[@]}" --frames 1 --checkpoint "$pattern"
    exec silt run "${common[@]}" --frames $(((frames - 1) / length * length + 1)) \
        --checkpoint "$pattern" --checkpoint-every "$length"
}

render() {
    local -ri first=$(($1 * length))
    local -ri last=$((first + length < frames ? first + length - 1 : frames - 1))
    local -a resume=(--resume "$out/state/$first.silt" --same-renderer)
    # The first chunk can do without a checkpoint.
    [[ $first != 0 || -e $out/state/0.silt ]] || resume=()
    exec silt record "${common[@]}" -o "$out" --frames "$first:$last" "${resume[@]}" --skip-existing \
        "${more[@]}"
}

if [ "$task" = simulate ]; then
    simulate
else
    render "$task"
fi
