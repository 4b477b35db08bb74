#!/bin/sh
# Applies clang-format to the files named, or to all.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=scripts/common.sh
. "$root/scripts/common.sh"

need lint
cd "$root"
project_files "$@" | grep -E '\.(c|h|cu)$' | xargs -r clang-format -i
