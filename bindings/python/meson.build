python = import('python').find_installation(pure: false, required: get_option('python'))
if not python.found()
  subdir_done()
endif

# pip brings a Meson that knows the stable ABI. An older one can still compile against it.
stable_abi = {}
extension_args = ['-Wno-unused-parameter']
if meson.version().version_compare('>=1.3')
  stable_abi = {'limited_api': '3.11'}
else
  extension_args += '-DPy_LIMITED_API=0x030b0000'
endif

extension = python.extension_module(
  '_native',
  files(
    'native/algorithms.c',
    'native/arguments.c',
    'native/array.c',
    'native/commands.c',
    'native/dlpack.c',
    'native/launch.c',
    'native/modules.c',
    'native/native.c',
    'native/notices.c',
    'native/objects.c',
    'native/usage.c',
  ),
  c_args: extension_args,
  dependencies: system_deps,
  include_directories: public_includes,
  install: true,
  install_tag: 'python-runtime',
  kwargs: stable_abi,
  link_args: '-Wl,--exclude-libs,ALL',
  link_with: static_gpucompute,
  subdir: 'gpucompute',
)
alias_target('python-extension', extension)

# The wheel has the command, the library and the OpenCL driver in one folder, under the names by
# which they find each other. It cannot hold the symbolic links of an installation.
programs = {}
if jansson.found()
  programs += {'gpucompute': tool, 'libgpucompute.so.1': shared_gpucompute}
  if is_variable('opencl_driver')
    programs += {'libgpucompute-opencl.so.1': opencl_driver}
  endif
endif
wheel_targets = [extension]
foreach name, program : programs
  wheel_targets += custom_target(
    'wheel-' + name,
    input: program,
    output: name,
    command: ['cp', '@INPUT@', '@OUTPUT@'],
    install: true,
    install_dir: python.get_install_dir() / 'gpucompute' / '_bin',
    install_tag: 'python-runtime',
  )
endforeach
alias_target('python-wheel', wheel_targets)

lacking = []
foreach name, is_built : {
  'cuda': have_cuda,
  'hip': have_hip,
  'level_zero': level_zero_found,
  'opencl': is_variable('opencl_driver'),
  'command': jansson.found(),
}
  lacking += is_built ? [] : name
endforeach
configure_file(
  input: 'packaging/lacking.txt.in',
  output: 'lacking.txt',
  configuration: {'lacking': ' '.join(lacking)},
  install_dir: python.get_install_dir() / 'gpucompute',
  install_tag: 'python-runtime',
)

install_subdir(
  'gpucompute',
  exclude_directories: '__pycache__',
  install_dir: python.get_install_dir(),
  install_tag: 'python-runtime',
)
