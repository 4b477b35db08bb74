# The stand-in driver, with the product's kernel sources compiled as C for the host.
file(GLOB cuda_sources CONFIGURE_DEPENDS *.c)
file(GLOB_RECURSE kernel_sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/src/*.cu")
set_source_files_properties(${kernel_sources} PROPERTIES LANGUAGE C COMPILE_OPTIONS "-xc")

add_library(standin_cuda SHARED ${cuda_sources} ${kernel_sources})
target_include_directories(standin_cuda PRIVATE include . "${PROJECT_SOURCE_DIR}/src"
  "${PROJECT_SOURCE_DIR}/include")
target_compile_options(standin_cuda PRIVATE -fno-strict-aliasing)
target_link_libraries(standin_cuda PRIVATE Threads::Threads ${CMAKE_DL_LIBS} m)
set_target_properties(standin_cuda PROPERTIES
  OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/standin")

file(GLOB nvml_sources CONFIGURE_DEPENDS nvml/*.c)
add_library(standin_nvml SHARED ${nvml_sources} settings.c intercept.c)
target_include_directories(standin_nvml PRIVATE . "${PROJECT_SOURCE_DIR}/src")
target_compile_definitions(standin_nvml PRIVATE STANDIN_NVML)
target_link_libraries(standin_nvml PRIVATE Threads::Threads m)
set_target_properties(standin_nvml PROPERTIES OUTPUT_NAME nvidia-ml SOVERSION 1
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/standin")
add_dependencies(standin_cuda standin_nvml)
