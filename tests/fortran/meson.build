if not is_variable('fortran_dep')
  subdir_done()
endif

layouts = custom_target(
  input: api_description,
  output: ['layouts_in_c.c', 'layouts.f90'],
  command: [find_program('layouts.py'), '@INPUT@', '@OUTPUT@'],
)
foreach name, source : {'layouts': layouts, 'conversions': files('conversions.f90')}
  program = executable('fortran-' + name, source, dependencies: fortran_dep, link_language: 'fortran')
  test('fortran-' + name, program, env: conformance_cache, suite: 'fortran', timeout: 120)
endforeach
