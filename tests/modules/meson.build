module_test_args = ['-DBUNDLE_FOLDER="@0@"'.format(meson.current_source_dir() / 'bundles')]
subdir('stand_in')

foreach name : ['alignment', 'binaries', 'building', 'cxx', 'kernels']
  conformance += {
    'suite': 'modules',
    'name': name,
    'sources': files(name + '.c', 'helpers.c'),
    'c_args': module_test_args,
  }
endforeach

conformance += {
  'suite': 'modules',
  'name': 'cuda-kernels',
  'sources': [
    files('cuda_kernels.c', 'helpers.c'),
    embed.process('kernels/check.cuh', 'kernels/numbers.cu', 'kernels/standard.cu', 'kernels/warps.cu'),
  ],
}
test(
  'modules-wavefronts',
  executable(
    'modules-wavefronts',
    'wavefronts.cpp',
    cpp_args: '-w',
    dependencies: threads,
    include_directories: internal_includes,
    override_options: ['cpp_std=c++17', 'optimization=0'],
  ),
  suite: 'modules',
  timeout: 120,
)

foreach name : ['cache', 'compilers', 'dialects', 'formats', 'param_types', 'processes', 'staleness']
  test(
    'modules-' + name,
    executable(
      'modules-' + name,
      files(name + '.c', 'helpers.c', 'programs.c'),
      c_args: module_test_args,
      dependencies: [fixture_dep, internal_dep],
      link_whole: internal_library, # the table of backends refers to them weakly
      link_args: name == 'compilers' ? ['-Wl,--wrap=dlopen'] : [],
    ),
    depends: ocloc_stand_ins,
    suite: 'modules',
    timeout: 300,
  )
endforeach

if is_variable('tool')
  test('modules-tool', find_program('tool.py'), args: tool, suite: 'modules', timeout: 120)
endif
