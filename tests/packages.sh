#!/bin/bash
# packages.sh [git] [debian]: builds HEAD from its git URL, or as a Debian package, or both. Then removes the sources,
# and tries each copy with installed.sh. The first needs python3-venv, python3-setuptools and python3-wheel. The
# second needs root and the Build-Depends of debian/control; the package is installed only in a private view of the disk.
set -euo pipefail
tests=$(realpath "$(dirname "$0")")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
chmod 755 "$folder"
cd "$folder"

clone() {
    git clone --quiet "file://$(git -C "$tests" rev-parse --show-toplevel)" source
}

try_pip() {
    /usr/bin/python3 -m venv --system-site-packages "$folder/$1"
    "$folder/$1/bin/pip" install --quiet --no-index --no-build-isolation "$2"
    "$folder/$1/bin/python" -W ignore -c 'import rehearse; print(rehearse.replay("lammps-melt", platform="gigabit-ethernet"))' |
        grep 'Predicted time: 1.063 s'
}

from_git() {
    clone
    (cd source && autoreconf -i && ./configure --quiet --prefix="$folder/installed" && make -s -j"$(nproc)" install) >/dev/null
    # pip's copy finds the library in the checkout that it came from, or else by the program on the path.
    try_pip from-checkout ./source
    rm -rf source
    PATH=$folder/installed/bin:$PATH try_pip from-url "git+file://$(git -C "$tests" rev-parse --show-toplevel)"
    "$tests/installed.sh" "$folder/installed"
}

as_debian_package() {
    clone
    (cd source && dpkg-buildpackage -us -uc -b) >build.log 2>&1 || { tail -40 build.log && false; }
    rm -rf source
    # shellcheck disable=SC2016 # the inner shell expands these
    unshare --mount sh -euc '
        for top in etc usr var/lib var/log var/cache; do
            mkdir -p "$top/upper" "$top/work"
            mount -t overlay overlay -o "lowerdir=/$top,upperdir=$PWD/$top/upper,workdir=$PWD/$top/work" "/$top"
        done
        dpkg --install rehearse_*.deb
        "$1/installed.sh" /usr
        /usr/bin/python3 -c "import rehearse"
        dpkg --purge rehearse
        test ! -e /usr/lib/python3/dist-packages/rehearse
    ' sh "$tests"
}

[ $# -gt 0 ] || set -- git debian
for kind; do
    case $kind in
    git) from_git ;;
    debian) as_debian_package ;;
    *) echo "Usage: tests/packages.sh [git] [debian]" >&2 && exit 2 ;;
    esac
done
