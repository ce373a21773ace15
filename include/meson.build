public_includes = include_directories('.')
install_subdir('gpucompute', exclude_files: 'cxx/.clang-format', install_dir: get_option('includedir'))
