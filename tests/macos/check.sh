#!/usr/bin/env bash
# check.sh BUILD: reads what was cross-built for macOS, and runs silt on a stand-in for CGL.
set -euo pipefail
build=$(realpath "$1")
mac=$build/macos
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
passed=0

# expect PATTERN COMMAND...: what the command prints must have the pattern.
expect() {
    "${@:2}" >"$work/printed" 2>&1 || echo "exit status $?" >>"$work/printed"
    also "$1"
}
also() {
    grep -Eq -- "$1" "$work/printed" || { echo "No '$1' in:" && cat "$work/printed" && exit 1; } >&2
    passed=$((passed + 1))
}
same() {
    diff "$@" >&2
    passed=$((passed + 1))
}
commands() { llvm-objdump --macho --private-headers "$1"; }
exports() { llvm-objdump --macho --exports-trie "$1" | awk '$2 ~ /^_[a-z]/ && $2 !~ /^_mh_/ { print substr($2, 2) }' | sort; }

for name in silt silt-io; do
    expect "ARM64.*DYLIB" commands "$mac/lib/lib$name.dylib"
    also "name @rpath/lib$name.0.dylib"
    also LC_CODE_SIGNATURE
    same <(exports "$mac/lib/lib$name.dylib") <(nm -Dj --defined-only "$build/lib/lib$name.so" | sort)
done
also 'path @loader_path \('
also 'name @rpath/libsilt.0.dylib'
expect 'path @loader_path/lib \(' commands "$mac/silt"
also 'path @loader_path/\.\./lib \('
expect NSHighResolutionCapable llvm-objdump --macho --info-plist "$mac/silt"
for solver in "$build"/lib/silt/*.so; do
    expect ARM64 commands "$mac/lib/silt/${solver##*/}"
    same <(exports "$mac/lib/silt/${solver##*/}") <(echo silt_plugin)
done

# Mesa as a forward-compatible 4.1 core context, without compute shaders or clip control.
as_mac() {
    env LD_PRELOAD="$build/tests/pretend_mac/libsilt.so.0" LD_LIBRARY_PATH="$build/tests/pretend_mac" \
        SILT_PLUGIN_PATH="$build/lib/silt" MESA_GL_VERSION_OVERRIDE="${VERSION:-4.1FC}" MESA_GLSL_VERSION_OVERRIDE=410 \
        MESA_EXTENSION_OVERRIDE="-GL_ARB_clip_control -GL_ARB_compute_shader" \
        "$build/silt" "$@"
}
expect 'backend +fragment, because compute needs OpenGL 4.3, and this is OpenGL 4.1' as_mac info
also 'CGL: profile 4100'
also '^device 1'
also 'CGL: 0 left'
scene=(examples/sparks.yaml --frames 3 --size 160x90)
expect 'CGL: screen 1' as_mac record "${scene[@]}" -o "$work/mac"
"$build/silt" record "${scene[@]}" --backend fragment -o "$work/linux" --quiet
same -r "$work/mac" "$work/linux"
expect 'CGL: screen 0' as_mac run "${scene[@]:0:3}" --device 1
expect 'there is no device 2' as_mac run "${scene[@]:0:3}" --device 2
expect 'compute backend needs OpenGL 4.3, but this machine has OpenGL 4.1' as_mac run "${scene[@]:0:3}" --backend compute
also 'CGL: 0 left'
expect 'fragment' as_mac bench examples/bench/forest.yaml --count 500
same <(grep -E ' ms +[0-9]+% ' "$work/printed") /dev/null # no pass has a time
FAKE_PROFILE=3200 VERSION=3.3FC expect 'CGL: profile 3200' as_mac info
FAKE_PROFILE=0 expect 'exit status 1' as_mac run "${scene[@]:0:3}"
echo "macos: $passed passed, 0 failed"
