public_includes = include_directories('.')
install_subdir('gpucompute', install_dir: get_option('includedir'))
