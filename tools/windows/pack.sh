#!/usr/bin/env bash
# pack.sh BUILT SOURCE_PACKAGES ZIP SCHEMA: gathers what was built for Windows, with the examples, the manual and
# the licences of all that is linked in.
set -euo pipefail
built=$1 sources=$2
mkdir -p "$(dirname "$3")"
zip=$(realpath "$3")
tree=$built/tree

rm -rf "$tree" "$zip"
mkdir -p "$tree"/{bin,lib,licenses,share/silt}
cp -r "$built"/bin/{*.exe,*.dll,solvers} "$tree/bin"
cp -r "$built"/lib/* "$tree/lib"
cp -r examples/bench "$4" "$tree/share/silt"
tar -c --exclude={'*.so','*.wasm','*.dll','*.glsl.h',build,__pycache__,examples/farm,docs/silt.1} \
    -- *.md include docs examples plugins | tar -xC "$tree"
cp LICENSE "$tree/LICENSE.txt"

# Debian's copyright files cover whatever a package bundles, and refer to the long licences by name.
license() { cp "$2" "$tree/licenses/$1.txt"; }
for name in libyaml libdeflate libglfw3 libimgui libassimp libopenexr; do
    license "$name" "$sources/$name/debian/copyright"
done
for pair in stb:libstb-dev cglm:libcglm-dev glad:python3-glad utfcpp:libutfcpp-dev zlib:libz-mingw-w64-dev \
    imath:libimath-dev mingw-w64:mingw-w64-common gcc:gcc-mingw-w64-base; do
    license "${pair%:*}" "/usr/share/doc/${pair#*:}/copyright"
done
for name in Apache-2.0 GPL-3; do
    license "$name" "/usr/share/common-licenses/$name"
done

(cd "$tree" && find . -type f | LC_ALL=C sort | zip -qX "$zip" -@)
echo "Made $3"
