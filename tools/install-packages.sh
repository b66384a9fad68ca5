#!/bin/sh
# Installs those of the named Debian packages that are missing, and says which. On Fedora, on Arch and
# with Homebrew it installs their equivalents from packages.txt, and elsewhere it lists them.
# What a system does not package goes into build/deps, where tools/deps.mk has the build look.
# shellcheck disable=SC2086 # lists of words
set -eu

table=$(dirname "$0")/packages.txt
unpackaged=build/deps

find_system() {
    if [ "$(uname -s)" = Darwin ]; then
        echo homebrew
        return
    fi
    sed -n -e 's/^ID=//p' -e 's/^ID_LIKE=//p' "${OS_RELEASE:-/etc/os-release}" 2>/dev/null |
        grep -Eow 'debian|ubuntu|fedora|arch' | sed 's/ubuntu/debian/; q'
}

# Prints the table's cell for a Debian package, or nothing if it has no row.
look_up() {
    awk -v name="$1" -v column="$2" '$1 == name {
        if (column == 5) sub(/^[^ ]+ +[^ ]+ +[^ ]+ +[^ ]+ +/, ""); else $0 = $column
        print
    }' "$table"
}

folder_of() {
    repository=${1%@*}
    echo "$unpackaged/${repository##*/}"
}

is_installed() {
    case $1:$system in
    pip:*) "$unpackaged/python/bin/pip" show "${1#pip:}" ;;
    git:*@*) test -d "$(folder_of "$1")" ;;
    *:debian) dpkg-query -W -f='${db:Status-Status}\n' "$1" | grep -qx installed ;;
    *:fedora) rpm -q --whatprovides "$1" ;;
    *:arch) pacman -T "$1" ;;
    *:homebrew) brew list --versions "$1" ;;
    esac >/dev/null 2>&1
}

install_packaged() {
    as_root=
    [ "$(id -u)" = 0 ] || as_root=sudo
    case $system in
    debian)
        $as_root apt-get update -qq
        $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
        ;;
    fedora) $as_root dnf install -y "$@" ;;
    arch) $as_root pacman -S --needed --noconfirm "$@" ;;
    homebrew) brew install "$@" ;;
    esac
}

install_unpackaged() {
    case $1 in
    pip:*)
        python3 -m venv "$unpackaged/python"
        "$unpackaged/python/bin/pip" install --quiet "${1#pip:}"
        ;;
    git:*)
        folder=$(folder_of "$1")
        origin=${1#git:}
        git init -q "$folder.part"
        git -C "$folder.part" fetch -q --depth 1 "${origin%@*}" "${origin##*@}"
        git -C "$folder.part" checkout -q FETCH_HEAD
        mv "$folder.part" "$folder"
        ;;
    esac
}

system=$(find_system)
case $system in
debian) column=1 ;;
fedora) column=2 ;;
arch) column=3 ;;
homebrew)
    column=4
    command -v brew >/dev/null || { echo "Install Homebrew first, from https://brew.sh." >&2; exit 1; }
    ;;
*)
    echo "This is not Debian, Ubuntu, Fedora, Arch or macOS. Install these, and then run make without 'deps':" >&2
    for package in "$@"; do look_up "$package" 5; done | sed 's/^/  /' >&2
    column=5
    ;;
esac

missing='' fetched='' unknown=''
for package in "$@"; do
    name=$package
    [ "$system" = debian ] || name=$(look_up "$package" $column)
    if [ -z "$name" ]; then
        unknown="$unknown $package"
    elif [ -n "$system" ] && [ "$name" != - ] && ! is_installed "$name"; then
        case "$name:$missing " in
        pip:* | git:*@*) fetched="$fetched $name" ;;
        *" $name "*) ;;
        *) missing="$missing $name" ;;
        esac
    fi
done

[ -z "$unknown" ] ||
    echo "The viewer's panel, the tests and the ports also need what Debian calls:$unknown" >&2
[ -n "$system" ] || exit 1
if [ -z "$missing$fetched" ]; then
    echo "Nothing to install."
    exit 0
fi
echo "Installing:$missing$fetched"
[ -z "$missing" ] || install_packaged $missing
for name in $fetched; do
    install_unpackaged "$name"
done
