# A new file in a folder is picked up by itself: .c as code, .cu as a kernel, data/*.csv as a table.
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS *.c)
file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS cli/*.c)
file(GLOB_RECURSE kernel_sources CONFIGURE_DEPENDS *.cu)
file(GLOB tables CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/data/*.csv")
list(REMOVE_ITEM core_sources ${cli_sources})
if(GPUVET_FUZZ)
  # These read no text, and the FFT takes minutes to compile with the fuzzer's instruments.
  list(FILTER core_sources EXCLUDE REGEX "/src/workloads/")
  set(kernel_sources "")
endif()
list(FILTER cli_sources EXCLUDE REGEX "/cli/main\\.c$")

add_compile_options(-Wconversion -Wstrict-prototypes -Wmissing-prototypes)

add_library(gpuvet_core STATIC ${core_sources})
target_include_directories(gpuvet_core PUBLIC . "${PROJECT_SOURCE_DIR}/include")
target_compile_definitions(gpuvet_core PRIVATE GPUVET_VERSION="${PROJECT_VERSION}")
target_link_libraries(gpuvet_core PUBLIC
  OpenMP::OpenMP_C Threads::Threads PkgConfig::JANSSON PkgConfig::HWLOC ${CMAKE_DL_LIBS} m)

foreach(table IN LISTS tables)
  get_filename_component(name "${table}" NAME_WE)
  string(MAKE_C_IDENTIFIER "gv_data_${name}" symbol)
  gpuvet_embed(gpuvet_core ${symbol} "${table}")
endforeach()

gpuvet_embed(gpuvet_core gv_data_profiles "${PROJECT_SOURCE_DIR}/data/profiles.json")
foreach(sheet chart page)
  gpuvet_embed(gpuvet_core gv_css_${sheet} "${CMAKE_CURRENT_SOURCE_DIR}/report/${sheet}.css")
endforeach()

# The FFT needs warp shuffles; every other kernel also runs on the oldest 64-bit chips.
foreach(kernel IN LISTS kernel_sources)
  if(kernel MATCHES "/workloads/stft/")
    gpuvet_kernel(gpuvet_core "${kernel}" sm_30 -Xclang -target-feature -Xclang +ptx60)
  else()
    gpuvet_kernel(gpuvet_core "${kernel}" sm_20)
  endif()
endforeach()

# A file named *_avx2.c or *_avx512.c is built for that instruction set and chosen at run time.
foreach(source IN LISTS core_sources)
  set(flags "")
  if(source MATCHES "_(portable|avx2|avx512)\\.c$")
    list(APPEND flags -ffp-contract=fast -fno-math-errno -Wno-psabi)
  endif()
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64" AND source MATCHES "_avx2\\.c$")
    list(APPEND flags -mavx2 -mfma)
  elseif(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64" AND source MATCHES "_avx512\\.c$")
    list(APPEND flags -mavx512f -mavx512bw -mavx512dq -mavx512vl -mfma)
  endif()
  set_source_files_properties("${source}" PROPERTIES COMPILE_OPTIONS "${flags}")
endforeach()

file(CONFIGURE OUTPUT empty.c CONTENT "")
add_library(gpuvet SHARED "${CMAKE_CURRENT_BINARY_DIR}/empty.c")
add_library(gpuvet::gpuvet ALIAS gpuvet)
target_link_libraries(gpuvet PRIVATE -Wl,--whole-archive gpuvet_core -Wl,--no-whole-archive)
target_include_directories(gpuvet INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
set_target_properties(gpuvet PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

if(NOT GPUVET_PROGRAM)
  return()
endif()

add_library(gpuvet_commands STATIC ${cli_sources})
target_link_libraries(gpuvet_commands PUBLIC gpuvet_core PkgConfig::SNDFILE PkgConfig::PNG)

add_executable(gpuvet_cli cli/main.c)
target_link_libraries(gpuvet_cli PRIVATE gpuvet_commands)
set_target_properties(gpuvet_cli PROPERTIES
  OUTPUT_NAME gpuvet RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
