#!/usr/bin/env bash
# Simulates a shot once, keeping a checkpoint for each chunk, and then renders the chunks side by side.
# Usage: split.sh SCENE DIR FRAMES CHUNK_LENGTH WORKERS    with GNU parallel
#        split.sh SCENE DIR FRAMES CHUNK_LENGTH slurm      as a job, and an array that waits for it
set -euo pipefail
declare -r scene=$1 out=$2 workers=$5
declare -ri frames=$3 length=$4
declare -ri last_chunk=$(((frames - 1) / length))
declare -ra chunk=("$(dirname "$0")/chunk.sh" "$scene" "$out" "$frames" "$length")

if [ "$workers" = slurm ]; then
    job=$(sbatch --parsable --job-name=silt-simulate --cpus-per-task=1 "${chunk[@]}" simulate)
    sbatch --array="0-$last_chunk" --dependency="afterok:${job%%;*}" --kill-on-invalid-dep=yes \
        "${chunk[@]}"
else
    "${chunk[@]}" simulate
    seq 0 "$last_chunk" | parallel --jobs "$workers" --halt soon,fail=1 \
        "SILT_WORKER={%} $(printf '%q ' "${chunk[@]}") {}"
fi
