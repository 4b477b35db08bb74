# Adds FILE to TARGET as `const char SYMBOL[]`, with a closing zero byte.
function(gpuvet_embed target symbol file)
  set(source "${CMAKE_CURRENT_BINARY_DIR}/embedded/${symbol}.c")
  configure_file("${PROJECT_SOURCE_DIR}/cmake/embedded.c.in" "${source}" @ONLY)
  set_source_files_properties("${source}" PROPERTIES OBJECT_DEPENDS "${file}")
  target_sources(${target} PRIVATE "${source}" "${file}")
endfunction()
