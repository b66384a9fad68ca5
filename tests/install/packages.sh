#!/usr/bin/env bash
# install-packages.sh on each system, with stand-ins for the package managers that note their arguments.
set -euo pipefail
script=$(realpath "$(dirname "$0")/../../tools/install-packages.sh")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# Nothing else is on the script's PATH, so it can install nothing. Only GLFW is installed already.
mkdir bin
for tool in awk dirname grep mkdir mv sed; do ln -s "$(command -v $tool)" bin; done
cat >stand_in <<'END'
#!/bin/sh
case "${0##*/} $*" in
uname*) echo "$KERNEL" ;;
id*) echo 1000 ;;
dpkg-query*glfw*) echo installed ;;
dpkg-query* | rpm* | "pacman -T"* | "brew list"*) case $* in *glfw*) ;; *) exit 1 ;; esac ;;
"git init"*) mkdir -p "$3" ;;
"python3 -m venv"*) mkdir -p "$3/bin" && /bin/ln -sf "$PWD/stand_in" "$3/bin/pip" ;;
"pip show"*) ;;
*) echo "${0##*/} $*" >>calls && [ -z "${BROKEN:-}" ] ;;
esac
END
chmod +x stand_in
for tool in uname id sudo dpkg-query rpm pacman brew git python3; do ln -s "$work/stand_in" bin/$tool; done

# Arguments: the kernel, and the lines of os-release.
run_on() {
    printf '%s\n' "${@:2}" >release
    : >calls
    KERNEL=$1 OS_RELEASE=release PATH=$work/bin /bin/sh "$script" \
        gcc g++ python3-glad libcglm-dev libstb-dev libglfw3-dev xdotool git >said 2>&1
}

fail() {
    echo "install-packages.sh: $1" >&2
    tail -n 20 calls said >&2
    exit 1
}

called() {
    grep -qx -- "$1" calls || fail "it did not call $1"
}

run_on Linux ID=linuxmint 'ID_LIKE="ubuntu debian"'
called 'sudo env .* apt-get install .*recommends gcc g++ python3-glad libcglm-dev libstb-dev xdotool git'

run_on Linux ID=fedora
called 'sudo dnf install -y gcc gcc-c++ glad2 cglm-devel stb-devel'
grep -q 'Debian calls: xdotool git$' said || fail "it did not name what it left out"

run_on Linux ID=manjaro ID_LIKE=arch
called 'sudo pacman -S --needed --noconfirm gcc glad stb'
called 'git -C build/deps/cglm.part fetch .*/cglm v[0-9.]*'
run_on Linux ID=arch
! grep -q git calls || fail "it fetched cglm again"

BROKEN=1 run_on Darwin && fail "it passed over a failure"
run_on Darwin
called 'brew install cglm'
called 'pip install --quiet glad2'
test -d build/deps/stb || fail "it did not fetch stb"

run_on Linux ID=alpine && fail "it claimed to know Alpine"
test ! -s calls || fail "it installed something"
grep -qx '  cglm, with its headers' said || fail "it did not list what to install"
rm bin/brew
run_on Darwin && fail "it did without Homebrew"
grep -q 'Install Homebrew' said || fail "it did not ask for Homebrew"
echo "install-packages.sh asks each system for its own packages."
