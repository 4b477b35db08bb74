# Kernels are built to PTX by clang alone, so that no CUDA toolkit is needed.
find_program(GPUVET_CLANG REQUIRED
  NAMES clang clang-20 clang-19 clang-18 clang-17 clang-16 clang-15 clang-14)

# Builds NAME.cu for ARCH and embeds it in TARGET as gv_ptx_NAME. More arguments go to clang.
function(gpuvet_kernel target source arch)
  get_filename_component(name "${source}" NAME_WE)
  set(ptx "${PROJECT_BINARY_DIR}/ptx/${name}.ptx")
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/ptx")
  add_custom_command(
    OUTPUT "${ptx}"
    COMMAND "${GPUVET_CLANG}" -x cuda --cuda-device-only -nocudainc -nocudalib
            --cuda-path=/nonexistent --cuda-gpu-arch=${arch} ${ARGN} -O3 -Wall -Wextra
            $<$<BOOL:${GPUVET_WERROR}>:-Werror> -I "${PROJECT_SOURCE_DIR}/src"
            -I "${PROJECT_SOURCE_DIR}/include"
            -MD -MF "${ptx}.d" -MT "${ptx}" -S "${source}" -o "${ptx}"
    DEPENDS "${source}"
    DEPFILE "${ptx}.d"
    COMMENT "Building PTX ${name}"
    COMMAND_EXPAND_LISTS VERBATIM)
  gpuvet_embed(${target} gv_ptx_${name} "${ptx}")
endfunction()
