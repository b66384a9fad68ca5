#!/usr/bin/env bash
# Installs from a tarball and from a clone, deletes the sources, and uses what was installed as a
# newcomer would. Usage: check-install.sh TARBALL
set -euo pipefail
unset MAKEFLAGS MAKELEVEL BUILD SILT_PLUGIN_PATH

tarball=$(realpath "$1")
repository=$PWD
cmake_checks=$PWD/tests/install/cmake.sh
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# Arguments: the unpacked sources, and the prefix. It is staged under DESTDIR and moved into place.
install_from() {
    make -s -C "$1" -j"$(nproc)" CFLAGS=-O0 PREFIX="$2" DESTDIR="$work/stage" install >/dev/null
    mv "$work/stage$2" "$2"
    make -s -C "$1" PREFIX="$2" DESTDIR="$work/stage" install >/dev/null
    make -s -C "$1" PREFIX="$2" DESTDIR="$work/stage" uninstall
    left=$(find "$work/stage" ! -type d)
    [ -z "$left" ] || { echo "uninstall left $left" >&2; exit 1; }
    rm -rf "$1" "$work/stage"
}

try_out() (
    export PATH="$1/bin:$PATH" PKG_CONFIG_PATH="$1/lib/pkgconfig"
    mkdir "$1.use" && cd "$1.use"
    silt record "$1/share/silt/examples/sparks.yaml" -o frames --frames 3 --size 160x90 --quiet
    test -s frames/frame_0002.png
    grep -q 'silt record' "$1/share/man/man1/silt.1"

    cp -r "$1/share/silt/plugins/template" "$1/share/silt/examples/embed" .
    make -s -C template
    silt run template/scene.yaml --plugin-path template --frames 2 --quiet
    make -s -C embed
    readelf -d embed/headless | grep -q 'libsilt\.so\.[0-9]'
    embed/headless 2
    test -s frames/rain_0001.png
    read -ra flags < <(pkg-config --cflags --libs silt-io)
    echo '#include <silt/io.h>
        int main() { return silt_view_defaults().width > 0 && silt_device_count() >= 0 ? 0 : 1; }' |
        c++ -x c++ -Wall -Wextra -Werror - "${flags[@]}" -o plus
    LD_LIBRARY_PATH="$1/lib" ./plus
    read -ra flags < <(pkg-config --cflags --libs --static silt-io | sed -E 's/-l(silt[-io]*)/-l:lib\1.a/g')
    cc embed/headless.c "${flags[@]}" -o whole
    SILT_PLUGIN_PATH="$1/lib/silt" ./whole 1
)

tar -xzf "$tarball"
install_from silt-*/ "$work/from_tarball"
try_out "$work/from_tarball"
echo "Installed from the tarball, silt works."

# A tree that is not in git is first made into a repository.
if ! git -C "$repository" rev-parse HEAD >/dev/null 2>&1; then
    tar -xzf "$tarball"
    repository=$(realpath silt-*/)
    git -C "$repository" init -q
    git -C "$repository" add -A
    git -C "$repository" -c user.name=silt -c user.email=silt@localhost commit -qm "The tarball"
fi
git clone -q "file://$repository" clone
install_from clone "$work/from_clone"
try_out "$work/from_clone"
echo "Installed from a clone, silt works."

mv from_clone "moved (and renamed)"
bash "$cmake_checks" "$work/moved (and renamed)"
