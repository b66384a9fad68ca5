#!/usr/bin/env bash
# Uses an installed silt through CMake. Usage: cmake.sh PREFIX
set -euo pipefail
unset MAKEFLAGS MAKELEVEL SILT_PLUGIN_PATH PKG_CONFIG_PATH
prefix=$(realpath "$1")
silt=$prefix/bin/silt
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -r "$prefix/share/silt" "$work/my sources"
cd "$work/my sources"

fail() {
    echo "CMake: $1" >&2
    exit 1
}

# Arguments: the sources, the build folder, and options.
configure() {
    cmake -Werror=dev -S "$1" -B "$2" -DCMAKE_PREFIX_PATH="$prefix" "${@:3}" >/dev/null
}

build() {
    cmake --build "$1" --parallel >/dev/null
}

# The example, both ways, against the command.

scene=plugins/template/scene.yaml
warnings='-Wall -Wextra -Wconversion -Werror'
configure examples/cmake shared -DCMAKE_C_FLAGS="$warnings" -DCMAKE_CXX_FLAGS="$warnings"
configure examples/cmake static -DLINK_STATICALLY=ON -DCMAKE_BUILD_TYPE=Release
build shared
build static
grep -q 'libsilt\.so' <(readelf -d shared/balls) || fail "the shared program does not load libsilt"
! grep -q libsilt <(readelf -d static/balls) || fail "the static program loads libsilt"

# The kinetic energy after ten frames.
energy_by_command() {
    "$silt" run "$@" --frames 11 --quiet --force --stats stats.csv
    awk -F, 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == "kinetic_energy") at = i } END { print $at }' stats.csv
}

# Arguments: a scene, and its energy.
both_give() {
    for program in shared/balls static/balls; do
        [[ $($program "$1") == *" $2 J" ]] || fail "$program does not give the command's $2 J for $1"
    done
}

before=$(energy_by_command $scene --plugin-path shared)
both_give $scene "$before"
sed 's/solver: template/solver: vfx/; /style/d' $scene >built_in.yaml
both_give built_in.yaml "$(energy_by_command built_in.yaml)"

sed -i 's/param\.drag/(3.0 * &)/' plugins/template/template.glsl
build shared
build static
after=$(energy_by_command $scene --plugin-path shared)
[ "$after" != "$before" ] || fail "an edit of the GLSL was not built"
both_give $scene "$after"

# Other projects.

# Argument: the lines of a project of C++ alone, in the folder `other`.
describe() {
    mkdir -p other
    printf 'cmake_minimum_required(VERSION 3.16)\nproject(other CXX)\n%s\n' "$1" >other/CMakeLists.txt
}

# A solver in two folders, and one that embeds its GLSL with SILT_GLSL, as released ones do.
mkdir -p other/older
cp plugins/template/template.glsl other/older
sed 's/#include "template.glsl.h"/SILT_GLSL(template_glsl, "template.glsl");/' plugins/template/template.c >other/older/template.c
# shellcheck disable=SC2016 # for CMake to expand
describe 'find_package(silt REQUIRED)
find_package(silt 0.0.1...99 REQUIRED COMPONENTS io silt_static)
file(GLOB files ../plugins/dfsph/dfsph.* ../plugins/liquid/*)
silt_add_solver(dfsph SOURCES ${files})
silt_add_solver(template older/template.c older/template.glsl)
if(NOT EXISTS "${silt_SOLVER_DIR}/sph.so")
  message(FATAL_ERROR "silt_SOLVER_DIR is wrong")
endif()'
configure other other/build
build other/build
grep -q 'other/build/dfsph.so' <("$silt" solvers dfsph --plugin-path other/build) || fail "dfsph does not load"
[ "$(energy_by_command $scene --plugin-path other/build)" = "$after" ] || fail "SILT_GLSL gives other results"
echo '// edited' >>other/older/template.glsl
build other/build
grep -qa '// edited' other/build/template.so || fail "an edit of SILT_GLSL's file was not built"

# Arguments: a project's lines, and what CMake must say of them.
refused() {
    describe "$1"
    ! configure other other/build 2>said || fail "it accepts $1"
    grep -q "$2" <(tr -s '\n ' ' ' <said) || fail "of $1 it says: $(cat said)"
}

refused 'find_package(silt 99 REQUIRED)' 'compatible with requested version'
refused 'find_package(silt 0.0.1...<0.1 REQUIRED)' 'compatible with requested version'
refused 'find_package(silt REQUIRED COMPONENTS audio)' 'there is no silt::audio'
refused $'find_package(silt)\nsilt_add_solver(Goo older/template.c)' 'lower-case identifier'
touch other/older/template.glsl.h
refused $'find_package(silt)\nsilt_add_solver(goo older/template.c older/template.glsl)' 'left from another build'
echo "With CMake, a C++ program and its solver work, shared and static."
