on_check = conformance_cache + {'GPUCOMPUTE_BACKEND': 'check'}

foreach name : ['allocations', 'device', 'findings']
  test(
    'check-' + name,
    executable(
      'check-' + name,
      files(name + '.c', 'bugs.c'),
      c_args: '-DKERNELS="@0@"'.format(meson.current_source_dir() / 'kernels'),
      dependencies: support_dep,
    ),
    env: on_check,
    suite: 'check',
    timeout: 300,
  )
endforeach
