#!/usr/bin/env bash
# Simulates a shot once, keeping a checkpoint for each chunk, and then renders the chunks side by side.
# Usage: split.sh SCENE DIR FRAMES CHUNK_LENGTH WORKERS    with GNU parallel
#        split.sh SCENE DIR FRAMES CHUNK_LENGTH slurm      as a job, and an array that waits for it
set -euo pipefail
declare -r scene=$1 out=$2 workers=$5
declare -ri frames=$3 length=$4
declare -ri last_chunk=$(((frames - 1) / length))
declare -ra chunk=("$(dirname "$0")/chunk.sh" "$scene" "$out" "$frames" "$length")
declare -ra simulate=(silt run "$scene" --frames $((last_chunk * length + 1)) --quiet
    --checkpoint "${out//%/%%}/state/%d.silt" --checkpoint-every "$length")

if [ "$workers" = slurm ]; then
    job=$(printf '#!/usr/bin/env bash\nexec %s\n' "${simulate[*]@Q}" | sbatch --parsable --gpus=1)
    sbatch --array="0-$last_chunk" --dependency="afterok:${job%%;*}" "${chunk[@]}"
else
    "${simulate[@]}"
    seq 0 "$last_chunk" | parallel --jobs "$workers" --halt soon,fail=1 "$(printf '%q ' "${chunk[@]}")"
fi
