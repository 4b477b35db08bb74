# shellcheck shell=sh
# Makes an installed tree run wherever it is unpacked, on nothing but glibc.

is_part_of_glibc() {
    case $1 in
    libc.so* | libm.so* | libmvec.so* | libdl.so* | libpthread.so* | librt.so* | ld-linux*) ;;
    *) return 1 ;;
    esac
}

# keep_licence TREE LIBRARY
keep_licence() {
    real=$(readlink -f "$2")
    owner=$({ dpkg -S "$real" || dpkg -S "${real#/usr}"; } 2>/dev/null | cut -d: -f1 | head -n 1)
    if [ -f "/usr/share/doc/$owner/copyright" ]; then
        mkdir -p "$1/share/licenses/$owner"
        cp "/usr/share/doc/$owner/copyright" "$1/share/licenses/$owner/"
        # Debian's files point to these for the full text of the GPL and its kin.
        [ -d "$1/share/licenses/common-licenses" ] ||
            cp -RL /usr/share/common-licenses "$1/share/licenses/"
    else
        say "add the licence of $2 to the package before you pass it on"
    fi
}

# bundle TREE FILE...: copies what each program or library needs to TREE/lib, and points it there.
bundle() {
    tree=$1
    shift
    ldd "$@" | awk '$2 == "=>" && $3 ~ /^\// { print $1, $3 }' | sort -u | while read -r name path; do
        if ! is_part_of_glibc "$name" && [ ! -e "$tree/lib/$name" ]; then
            cp -L "$path" "$tree/lib/$name"
            # shellcheck disable=SC2016 # the loader expands it
            patchelf --set-rpath '$ORIGIN' "$tree/lib/$name"
            keep_licence "$tree" "$path"
        fi
    done
    for file in "$@"; do
        patchelf --set-rpath "\$ORIGIN/$(realpath --relative-to="${file%/*}" "$tree/lib")" "$file"
    done
}

# install_bundled BUILD TREE: the product, with its libraries.
install_bundled() {
    rm -rf "$2"
    quietly cmake --install "$1" --prefix "$2" --strip
    bundle "$2" "$2/bin/gpuvet" "$(readlink -f "$2/lib/libgpuvet.so")"
}

# pack FOLDER ARCHIVE
pack() {
    tar -C "${1%/*}" --owner=0 --group=0 --sort=name -czf "$2" "${1##*/}"
    say "wrote $2"
}

# write_packages BUILD FOLDER
write_packages() {
    package=gpuvet-linux-$(uname -m)
    mkdir -p "$2"
    install_bundled "$1" "$1/staging/$package"
    pack "$1/staging/$package" "$2/$package.tar.gz"
    say "it needs glibc $(cat "$1/staging/$package"/bin/* "$1/staging/$package"/lib/*.so* |
        grep -aoE 'GLIBC_2\.[0-9]+' | sort -uV | tail -n 1 | cut -d_ -f2) or later"
    if command -v dpkg-shlibdeps >/dev/null; then
        quietly cpack --config "$1/CPackConfig.cmake" -B "$1/staging"
        mv "$1"/staging/*.deb "$2/"
        say "wrote" "$2"/*.deb
    fi
}
