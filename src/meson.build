internal_includes = [public_includes, include_directories('.')]

# Each folder adds to these.
sources = []
source_args = ['-DGPC_VERSION="@0@"'.format(meson.project_version())]
source_deps = []

# After `sources += embed.process('fill.cl')`, "fill.cl.h" defines the string embedded_fill_cl.
embed = generator(
  find_program('embed.py'),
  arguments: ['@INPUT@', '@OUTPUT@'],
  output: '@PLAINNAME@.h',
)

subdir('base')
base_sources = sources
subdir('compile')
subdir('backends')
subdir('core')
subdir('algorithms')

system_deps = [threads, libdl, libm]

# With its internal symbols visible, for the tests of single parts.
internal_library = static_library(
  'gpucompute-internal',
  sources,
  c_args: source_args + ['-fno-semantic-interposition', '-fno-plt'],
  dependencies: source_deps + system_deps,
  gnu_symbol_visibility: 'hidden',
  include_directories: internal_includes,
  pic: true,
)
internal_dep = declare_dependency(
  dependencies: system_deps,
  include_directories: internal_includes,
  link_with: internal_library,
)

# nodelete: the library's threads and thread-exit handlers may outlive a dlclose.
version_script = meson.current_source_dir() / 'gpucompute.map'
shared_gpucompute = shared_library(
  'gpucompute',
  dependencies: system_deps,
  include_directories: public_includes, # for the .pc file of a build that is not installed
  install: true,
  link_args: ['-Wl,--version-script=' + version_script, '-Wl,-z,nodelete'],
  link_depends: version_script,
  link_whole: internal_library,
  version: meson.project_version(),
)

# The archive is one object with its internal names made local, so none can clash with a program's.
merged_object = custom_target(
  input: internal_library,
  output: 'merged.o',
  command: [cc.cmd_array(), '-r', '-nostdlib', '-Wl,--whole-archive', '@INPUT@', '-o', '@OUTPUT@'],
)
sealed_object = custom_target(
  input: merged_object,
  output: 'gpucompute.o',
  command: [find_program('objcopy'), '--localize-hidden', '@INPUT@', '@OUTPUT@'],
)
static_gpucompute = static_library('gpucompute', sealed_object, install: true)

gpucompute_dep = declare_dependency(
  include_directories: public_includes,
  link_with: shared_gpucompute,
  variables: source_variables,
)
meson.override_dependency('gpucompute', gpucompute_dep)

import('pkgconfig').generate(
  shared_gpucompute,
  libraries_private: system_deps,
  uninstalled_variables: source_variables,
  variables: installed_variables,
  description: 'One program and one kernel source on NVIDIA, AMD and Intel GPUs and on the CPU',
)
