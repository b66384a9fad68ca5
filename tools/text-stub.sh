#!/bin/sh
# text-stub.sh NAME LIBRARY.so: prints the .tbd file from which a linker for macOS learns what
# libNAME.dylib exports. Those are taken to be the C functions of the Linux library.
set -eu

symbols=$(nm -Dj --defined-only --without-symbol-versions "$2" | grep '^[A-Za-z]')
[ "$1" != iconv ] || symbols=$(echo "$symbols" | grep '^iconv')
cat <<END
--- !tapi-tbd
tbd-version: 4
targets: [ arm64-macos ]
install-name: '/usr/lib/lib$1.dylib'
exports:
  - targets: [ arm64-macos ]
    symbols: [ $(echo "$symbols" | sed 's/^/_/' | paste -sd,) ]
...
END
