#!/usr/bin/env bash
# The farm scripts under GNU parallel. Usage: parallel.sh BUILD
set -euo pipefail
# shellcheck source=tests/farm/checks.sh
source "$(dirname "$0")/checks.sh"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
set_up "$1" "$work"

begin "a split shot on this machine's own devices"
PATH=$(dirname "$REAL_SILT"):$PATH "$FARM/split.sh" "$SCENE" own 11 6 2
"$REAL_SILT" record "$SCENE" -o unbroken --quiet
diff -q --exclude=state --exclude='.*' unbroken own || fail "it differs from an unbroken run"

begin "a split shot with no GPU"
shot="two workers' \"5%d\" {} \$x"
"$FARM/split.sh" "$SCENE" "$shot" 11 4 2
is_whole "$shot"
same "$(devices_used)" none

begin "another renderer or backend adds nothing to a shot"
rm "$shot"/frame_000[0-7].png
for chunk in 0 1; do
    refused "other bits" env GALLIUM_DRIVER=softpipe "$FARM/chunk.sh" "$SCENE" "$shot" 11 4 $chunk
done
refused "other bits" env MESA_GL_VERSION_OVERRIDE=3.3 "$FARM/chunk.sh" "$SCENE" "$shot" 11 4 0
refused "other bits" env GALLIUM_DRIVER=softpipe "$FARM/split.sh" "$SCENE" "$shot" 11 4 2
same "$(cd "$shot" && echo *.png)" "frame_0008.png frame_0009.png frame_0010.png"

begin "a shot with no checkpoint of frame 0 is completed, on the GPUs of the first's model"
rm "$shot/state/0.silt"
"$FARM/chunk.sh" "$SCENE" "$shot" 11 4 0
cmp whole/frame_0003.png "$shot/frame_0003.png" || fail "the first chunk differs"
: >"$USED"
DEVICES="not usable: no driver|A|B|A" "$FARM/split.sh" "$SCENE" "$shot" 11 4 3
is_whole "$shot"
same "$(devices_used)" 1,3

if grep -q OpenEXR "$(dirname "$REAL_SILT")/optional.txt"; then
    begin "a split shot of EXR frames"
    RECORD_OPTIONS="--format exr" "$FARM/split.sh" "$SCENE" linear 2 1 2
    same "$(cd linear && echo frame_*)" "frame_0000.exr frame_0001.exr"
fi

begin "a sweep over two GPUs"
DEVICES="A|A" "$FARM/sweep.sh" "$SCENE" "a 'sweep' 5%" "$SPEED" 1 "[2, 3]"
is_swept "a 'sweep' 5%/1" "a 'sweep' 5%/[2, 3]"
same "$(devices_used)" 0,1

begin "a sweep with no GPU, which fails only if one was allocated"
refused "allocated GPU 0" env SLURM_JOB_GPUS=0 "$FARM/sweep.sh" "$SCENE" plain "$SPEED" 1
has_no_frames plain/1
"$FARM/sweep.sh" "$SCENE" plain "$SPEED" 1
is_whole plain/1

begin "both scripts choose a device in the same way"
chooser() {
    sed -n '/^choose_device() {$/,/^}$/p' "$FARM/$1"
}
same "$(chooser sweep.sh)" "$(chooser chunk.sh)"

begin "the device for an allocation"
# Arguments: the devices, and then variables.
choice() {
    env DEVICES="$1" "${@:2}" bash -euo pipefail -c "$(chooser chunk.sh); choose_device"
}
printf '#!/bin/sh\necho "0, GPU-aa-11"; echo "1, GPU-bb-22"; echo "2, GPU-cc-33"\n' >bin/nvidia-smi
chmod +x bin/nvidia-smi
same "$(choice "A|A|A" SILT_WORKER=5)" 1
same "$(choice "A|A|A" SLURM_JOB_GPUS=2)" 2
same "$(choice "A|A|A" SLURM_JOB_GPUS=1,2 SLURM_STEP_GPUS=2)" 2
same "$(choice "A|A|A" CUDA_VISIBLE_DEVICES=2,0 SILT_WORKER=2)" 0
same "$(choice "A|A|A" CUDA_VISIBLE_DEVICES=GPU-cc)" 2
same "$(choice "not usable: no driver|A|A" CUDA_VISIBLE_DEVICES=1)" 1
same "$(choice "" CUDA_VISIBLE_DEVICES=-1 && echo none)" none
for unknown in 3 GPU-dd MIG-aa; do
    refused "allocated GPU $unknown" choice "A|A|A" CUDA_VISIBLE_DEVICES=$unknown
done

begin "the device within a cgroup, which hides the others or makes them unusable"
same "$(choice "A" SLURM_JOB_GPUS=3)" 0
same "$(choice "A" CUDA_VISIBLE_DEVICES=GPU-cc-33)" 0
same "$(choice "A|A" CUDA_VISIBLE_DEVICES=0,1 SLURM_JOB_GPUS=2,3 SILT_WORKER=2)" 1
same "$(choice "not usable: denied|A" CUDA_VISIBLE_DEVICES=0 SLURM_JOB_GPUS=1)" 1

echo "The farm scripts work with GNU parallel."
