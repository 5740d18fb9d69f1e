#!/usr/bin/env bash
# Unpacks Debian's ARM64 libraries into FOLDER/root. It needs no root and installs nothing, as Open
# MPI cannot be installed for two architectures at once.
# Usage: arm64_libraries.sh FOLDER
set -euo pipefail

WITH_DEPENDENCIES=(libusb-1.0-0-dev libfathom1 libjansson-dev libsodium-dev libcmocka-dev zlib1g
    libdeflate-dev '?name(^libopenmpi[0-9])' '?name(^libmicrohttpd[0-9])')
# What these depend on includes compilers, and a second copy of the C library's headers.
ALONE=(libopenmpi-dev libmicrohttpd-dev libfathom-dev zlib1g-dev)

script=$(realpath "$0")
mkdir -p "$1"
cd "$1"
! cmp -s "$script" unpacked || exit 0
echo "Unpacking ARM64 libraries into $1/root"
rm -rf apt root
mkdir -p apt/{lists,archives}/partial
touch apt/status

apt_arm64() {
    apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Debug::NoLocking=1 \
        -o APT::Sandbox::User="$(id -un)" -o Dir::State="$apt" -o Dir::State::status="$apt/status" \
        -o Dir::Cache="$apt" "$@"
}
apt=$PWD/apt
apt_arm64 update || true # one broken source should not stop us
apt_arm64 install -y --download-only --no-install-recommends "${WITH_DEPENDENCIES[@]}"
(cd apt/archives && apt_arm64 download "${ALONE[@]}")
for package in apt/archives/*.deb; do
    dpkg-deb --extract "$package" root
done

find root -lname '/*' -print0 | while read -rd '' link; do
    ln -sfnr "root$(readlink "$link")" "$link"
done
# Zaffre is not linked statically, so it needs none of the packages that this names.
sed -i '/^Requires.private/d' root/usr/lib/aarch64-linux-gnu/pkgconfig/*.pc
rm -rf apt
cp "$script" unpacked
