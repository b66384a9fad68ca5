#!/bin/sh
# silt-wasm [FOLDER]: builds the solver in a folder for the browser, as NAME.wasm beside its source.
# It runs the solver's own Makefile, which must heed CC, CFLAGS and OUT as the template's does.
set -eu

folder=${1:-.}
if [ $# -gt 1 ] || [ ! -f "$folder/Makefile" ]; then
    echo "usage: silt-wasm [FOLDER], where the folder has a solver's Makefile" >&2
    exit 2
fi
if ! command -v emcc >/dev/null; then
    echo "silt-wasm: emcc is missing; install Emscripten (Debian: emscripten)" >&2
    exit 1
fi

# Emscripten must see silt's headers, but not the others of the prefix that they are in.
prefix=$(cd "$(dirname "$(realpath "$0")")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/include" "$work/out"
ln -s "$prefix/include/silt" "$work/include/silt"
ln -s "$prefix/bin/silt-embed" "$work/silt-embed"
printf 'embed=%s/silt-embed\nName: silt\nDescription: silt\nVersion: 0\nCflags: -I%s/include\n' \
    "$work" "$work" >"$work/silt.pc"

# Debian's emcc needs its Node modules, which only Debian's own Node finds unaided.
export NODE_PATH="${NODE_PATH:+$NODE_PATH:}/usr/share/nodejs"

# shellcheck disable=SC2016 # for make's shell to expand
PKG_CONFIG_PATH=$work make -s -B -C "$folder" CC=emcc OUT="$work/out" \
    CFLAGS='-O2 -Wall -Wextra -sSIDE_MODULE=1 -sWASM_BIGINT -fvisibility=hidden -ffile-prefix-map="$$PWD"=.'
for built in "$work"/out/*.so; do
    wasm=$folder/$(basename "$built" .so).wasm
    cp "$built" "$wasm"
    echo "$wasm"
done
