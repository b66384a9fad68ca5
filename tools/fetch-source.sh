#!/bin/sh
# fetch-source.sh PACKAGE FOLDER: unpacks the source of a Debian package, for a cross-compiler. It
# comes from the archive that apt has the package from, and apt's own lists are left alone.
set -eu

origin=$(apt-cache madison "$1" 2>/dev/null | awk -F' *[|] *' '/Packages$/ { print $3; exit }')
if [ -z "$origin" ]; then
    echo "apt does not know $1. Run 'apt-get update', or unpack its source as $2 yourself." >&2
    exit 1
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$work/lists/partial" "$(dirname "$2")"
chmod 755 "$work"
echo "$origin" | awk '{ sub("/", " ", $2); print "deb-src", $1, $2 }' >"$work/sources.list"
apt() {
    apt-get -qq -o Dir::Etc::SourceList="$work/sources.list" -o Dir::Etc::SourceParts=/nonexistent \
        -o Dir::State::Lists="$work/lists" -o Dir::Cache="$work" -o APT::Sandbox::User=root "$@"
}
apt update
(cd "$work" && apt source "$1" >/dev/null)
mv "$(dirname "$work"/*/debian)" "$2"
