include(GNUInstallDirs)
install(TARGETS gpuvet gpuvet_cli)
install(DIRECTORY include/gpuvet TYPE INCLUDE)
