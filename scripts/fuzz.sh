#!/bin/sh
# fuzz.sh NAME [SECONDS]: runs tests/fuzz/fuzz_NAME.c. It starts from the folders that the file
# names after "Seeds:". What it learns, and any input that crashes it, stays in build-fuzz/.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=scripts/common.sh
. "$root/scripts/common.sh"

cd "$root"
fuzzer=fuzz_${1:-}
seconds=${2:-60}
if [ ! -f "tests/fuzz/$fuzzer.c" ]; then
    names=$(find tests/fuzz -name 'fuzz_*.c' | sed 's/.*fuzz_\(.*\)\.c/\1/' | sort | xargs)
    say "usage: ./dev fuzz NAME [SECONDS], where NAME is one of: $names"
    exit 2
fi

need build fuzz
build build-fuzz "$fuzzer" -DCMAKE_C_COMPILER=clang -DGPUVET_FUZZ=ON -DGPUVET_SANITIZE=ON
mkdir -p "build-fuzz/corpus/$fuzzer"
seeds=$(sed -n 's|.*Seeds: \([^*]*\).*|\1|p' "tests/fuzz/$fuzzer.c")
# shellcheck disable=SC2086 # a list of folders
exec "build-fuzz/tests/fuzz/$fuzzer" -max_total_time="$seconds" -max_len=4096 -timeout=60 \
    -artifact_prefix="build-fuzz/$fuzzer-" "build-fuzz/corpus/$fuzzer" $seeds
