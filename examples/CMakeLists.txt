# Builds against an installed or unpacked gpuvet:
#   cmake -S examples -B build-examples -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build-examples
cmake_minimum_required(VERSION 3.18)
project(gpuvet_examples LANGUAGES C)

if(NOT TARGET gpuvet::gpuvet)
  find_package(gpuvet REQUIRED)
endif()

add_executable(spectrogram spectrogram.c)
target_link_libraries(spectrogram PRIVATE gpuvet::gpuvet m)
