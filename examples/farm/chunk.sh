#!/usr/bin/env bash
#SBATCH --job-name=silt-chunk --gpus=1 --cpus-per-task=8 --requeue
# Renders one chunk of a shot from its checkpoint, for split.sh or as a task of a Slurm array.
# Usage: chunk.sh SCENE DIR FRAMES CHUNK_LENGTH [INDEX]
set -euo pipefail
declare -r scene=$1 out=$2
declare -ri frames=$3 length=$4 index=${5:-$SLURM_ARRAY_TASK_ID}
declare -ri first=$((index * length))
declare -ri last=$((first + length < frames ? first + length - 1 : frames - 1))

declare -a resume=()
((first == 0)) || resume=(--resume "$out/state/$first.silt")
exec silt record "$scene" -o "$out" --frames "$first:$last" "${resume[@]}" --skip-existing --quiet
