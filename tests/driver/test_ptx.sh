#!/bin/sh
# Every kernel keeps to the PTX that old drivers read, whatever clang built it. It calls nothing,
# and has no array that failed to unroll into registers.
set -eu
checked=0
for source in $(find src -name '*.cu' | sort); do
    name=$(basename "$source" .cu)
    case $source in
    src/workloads/stft/*) expected=".version 6.0 .target sm_30" ;;
    *) expected=".version 3.2 .target sm_20" ;;
    esac
    found=$(grep -E '^\.(version|target) ' "$1/ptx/$name.ptx" | xargs)
    if [ "$found" != "$expected" ] || grep -nE '^\.extern \.func|\.local .*depot' "$1/ptx/$name.ptx"; then
        echo "$name: expected $expected with no outside function or local array, found $found"
        exit 1
    fi
    checked=$((checked + 1))
done
[ "$checked" -gt 0 ]
