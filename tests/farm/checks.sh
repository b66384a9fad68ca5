# shellcheck shell=bash
# What the tests of the farm scripts share.

# Goes into a scratch folder, with an unbroken run in whole/. Arguments: the build, and the folder.
set_up() {
    local tests
    tests=$(realpath "$(dirname "${BASH_SOURCE[0]}")")
    REAL_SILT=$(realpath "$1")/silt
    cd "$2" || return
    unset CUDA_VISIBLE_DEVICES DEVICES RECORD_OPTIONS SILT_WORKER WORKERS PARALLEL "${!SLURM_@}" "${!SBATCH_@}"
    SOFTWARE_DEVICE=$("$REAL_SILT" info | awk '/^device .*, in software$/ { n = $2 + 0 } END { print n }')
    [ -n "$SOFTWARE_DEVICE" ] || fail "these tests need Mesa's software renderer"
    mkdir bin
    cp "$tests/pretend-gpus.sh" bin/silt
    cp "$tests/scene.yaml" "it's 5% {}.yaml"
    cp -r "$tests/../../examples/farm" "the farm"
    export REAL_SILT SOFTWARE_DEVICE USED=$PWD/used PATH=$PWD/bin:$PATH PARALLEL_HOME=$PWD
    export SCENE="it's 5% {}.yaml" FARM="$PWD/the farm" SPEED=groups.a.sources.1.speed
    silt record "$SCENE" -o whole --stats whole/stats.csv --quiet
    ! cmp -s whole/frame_0009.png whole/frame_0010.png || fail "nothing moves in the scene"
}

begin() {
    current=$1
    : >"$USED"
}

fail() {
    echo "FAILED: ${current:-setting up}: $*" >&2
    exit 1
}

# Arguments: what was found, and what was expected.
same() {
    [ "$1" = "$2" ] || fail "expected '$2', but found '$1'"
}

# Arguments: part of the message, and a command that must fail with it.
refused() {
    local said
    ! said=$("${@:2}" 2>&1) || fail "${*:2} succeeded"
    [[ $said = *"$1"* ]] || fail "expected '$1' in: $said"
}

is_whole() {
    diff -q --exclude=state --exclude=stats.csv --exclude='.*' whole "$1" >&2 ||
        fail "$1 differs from an unbroken run"
}

has_no_frames() {
    local -ra frames=("$1"/*.png)
    [ ! -e "${frames[0]}" ] || fail "${frames[0]} was written"
}

# Arguments: the folder of a value that equals the scene's own, and that of another.
is_swept() {
    is_whole "$1"
    cmp whole/stats.csv "$1/stats.csv" || fail "$1 has other statistics"
    [ -s "$2/frame_0010.png" ] || fail "$2 is incomplete"
    same "$(wc -l <"$2/stats.csv")" 12
    ! cmp -s whole/stats.csv "$2/stats.csv" || fail "$2 ignored its value"
}

devices_used() {
    sort -u "$USED" | paste -sd,
}
