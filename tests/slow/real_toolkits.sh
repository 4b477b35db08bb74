#!/bin/sh
# real_toolkits.sh GPUVET FOLDER: breaks real CUDA toolkits in three ways, and checks that the doctor
# names each cause and that its fix, pasted, works. It needs micromamba and python3, and keeps about
# 2 GB from conda-forge in FOLDER.
set -eu
[ $# -eq 2 ] || { echo "usage: $0 GPUVET FOLDER" >&2 && exit 2; }
gpuvet=$(realpath "$1")
mkdir -p "$2"
folder=$(realpath "$2")
python=$(python3 -c 'import sys; print(sys.executable)')

install() {
    [ -d "$folder/$1/conda-meta" ] || micromamba create -y -q -p "$folder/$1" -c conda-forge "$2"
}
install cuda120 cuda-nvcc=12.0 # takes gcc up to 12, and brings one
install cuda124 cuda-nvcc=12.4
install gcc14 gxx=14

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
echo '__global__ void kernel() {} int main() { kernel<<<1, 1>>>(); }' >program.cu
unset CUDA_HOME CUDA_PATH CUDACXX CUDAHOSTCXX CONDA_PREFIX LD_LIBRARY_PATH
unset NVCC_CCBIN NVCC_PREPEND_FLAGS NVCC_APPEND_FLAGS

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# diagnose ID [OPTIONS]: the first finding must be ID. Its fix goes to fix.sh.
diagnose() {
    id=$1
    shift
    "$gpuvet" doctor --json "$@" >report.json || :
    "$python" -c 'import json, sys
finding = json.load(open("report.json"))["findings"][0]
assert finding["id"] == sys.argv[1], finding
print(finding["fix"])' "$id" >fix.sh || fail "$id was not the first finding"
    cat fix.sh
}

paste_fix() {
    # shellcheck source=/dev/null
    . ./fix.sh
}

too_new_compiler() (
    PATH=$folder/cuda120/bin:$folder/gcc14/bin:/usr/bin:/bin
    if nvcc program.cu 2>build.log; then fail "CUDA 12.0 took gcc 14"; fi
    diagnose host-compiler-too-new --log build.log >/dev/null
    diagnose host-compiler-too-new
    sh -c "$(sed -n 's/^#   \(nvcc .*\)FILE.cu/\1program.cu/p' fix.sh | grep .)" || fail "the nvcc line"
    [ -x a.out ] || fail "the nvcc line built nothing"
    paste_fix
    nvcc program.cu || fail "nvcc after the fix"
    "$gpuvet" doctor --strict >/dev/null || fail "the doctor after the fix"
)

# The ptxas of 12.0 cannot read what the nvcc of 12.4 writes.
mixed_toolkits() (
    PATH=$folder/cuda120/bin:$folder/cuda124/bin:/usr/bin:/bin
    gxx=$folder/cuda120/bin/$(uname -m)-conda-linux-gnu-g++
    export CUDA_HOME="$folder/cuda124" NVCC_PREPEND_FLAGS="-ccbin=$gxx"
    build() { "$CUDA_HOME/bin/nvcc" -ptx program.cu && ptxas program.ptx; }
    if build 2>build.log; then fail "the mixed build worked"; fi
    diagnose mixed-toolkits --log build.log >/dev/null
    diagnose mixed-toolkits --no-compile
    paste_fix
    build || fail "the build after the fix"
    "$gpuvet" doctor --no-compile --strict >/dev/null || fail "the doctor after the fix"
)

stub_library() (
    PATH=/usr/bin:/bin
    mkdir stubs
    ln -s "$folder"/cuda124/targets/*/lib/stubs/libcuda.so stubs/libcuda.so.1
    export LD_LIBRARY_PATH="$work/stubs:$work/other"
    meets_stub() { "$python" -c 'import ctypes; assert ctypes.CDLL("libcuda.so.1").cuInit(0) == 34' 2>/dev/null; }
    meets_stub || fail "the stub was not loaded"
    diagnose stub-libcuda --no-compile
    paste_fix
    if meets_stub; then fail "the stub is still loaded"; fi
    [ "$LD_LIBRARY_PATH" = "$work/other" ] || fail "the fix lost a folder"
)

for case in too_new_compiler mixed_toolkits stub_library; do
    echo "== $case"
    $case
done
echo "all three were diagnosed and mended"
