#!/bin/sh
# gpuvet beside its peers. The parts are named in bench/main.c; "mkl" installs that peer.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=scripts/common.sh
. "$root/scripts/common.sh"

mkl=${GPUVET_MKL:-$root/.cache/mkl}
if [ "${1:-}" = mkl ]; then
    command -v micromamba >/dev/null || {
        say "MKL comes from conda-forge: install micromamba, or set GPUVET_MKL to a prefix that has it"
        exit 2
    }
    exec micromamba create -y -q -p "$mkl" -c conda-forge --override-channels mkl-devel
fi

need build bench
build build gpuvet_bench -DGPUVET_BENCH=ON
GPUVET_MKL=$mkl exec "$root/bench/run" "$root/build/bench/gpuvet-bench" "$@"
