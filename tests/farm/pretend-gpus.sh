#!/usr/bin/env bash
# silt on a machine with other devices. $DEVICES names them, with | between. They all draw in
# software, and each run adds to $USED the device that it asked for, and the GPUs that Slurm gave it.
set -euo pipefail

if [ "$1" = info ]; then
    IFS='|' read -ra names <<<"${DEVICES:+$DEVICES|}llvmpipe, in software"
    "$REAL_SILT" info | awk -v RS= -v names="$(printf '%s|' "${names[@]}")" '
        NR == 1 { print }
        NR == 2 {
            sub(/^[^\n]*/, "")
            count = split(names, name, "|") - 1
            for (i = 0; i < count; i++) print "\ndevice " i (i ? "" : " (chosen)") ": " name[i + 1] $0
        }'
    exit
fi

device=none
arguments=()
while (($#)); do
    if [ "$1" = --device ]; then
        device=$2
        shift
    else
        arguments+=("$1")
    fi
    shift
done
echo "$device${SLURM_JOB_GPUS:+ of $SLURM_JOB_GPUS}" >>"$USED"
exec "$REAL_SILT" "${arguments[@]}" --device "$SOFTWARE_DEVICE"
