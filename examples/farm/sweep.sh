#!/usr/bin/env bash
#SBATCH --job-name=silt-sweep --gpus=1 --cpus-per-task=8 --requeue
# Records a scene once for each value of one key, into DIR/VALUE, with statistics.
# Usage: sweep.sh SCENE DIR KEY VALUE...                      with GNU parallel, on $WORKERS (2) workers
#        sbatch --array=0-2 sweep.sh SCENE DIR KEY A B C      a task for each value
set -euo pipefail
declare -r scene=$1 out=$2 key=$3
declare -ra values=("${@:4}")

if [ -z "${SLURM_ARRAY_TASK_ID:-}" ]; then
    seq 0 $((${#values[@]} - 1)) |
        parallel --jobs "${WORKERS:-2}" "SLURM_ARRAY_TASK_ID={} $(printf '%q ' "$0" "$@")"
else
    declare -r value=${values[SLURM_ARRAY_TASK_ID]}
    exec silt record "$scene" --set "$key=$value" -o "$out/$value" --stats "$out/$value/stats.csv" \
        --skip-existing --quiet
fi
