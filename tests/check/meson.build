on_check = conformance_cache + {'GPUCOMPUTE_BACKEND': 'check'}
is_plain_build = get_option('b_sanitize') == 'none'

foreach name : ['allocations', 'device', 'findings']
  test(
    'check-' + name,
    executable(
      'check-' + name,
      files(name + '.c', 'bugs.c'),
      c_args: '-DKERNELS="@0@"'.format(meson.current_source_dir() / 'kernels'),
      dependencies: support_dep,
    ),
    env: on_check + {'GPUCOMPUTE_TEST_FULL': is_plain_build.to_string('1', '0')},
    suite: 'check',
    timeout: 300,
  )
endforeach

order_kernels = embed.process('order.cl')
foreach name, kernels : {
  'discrete': order_kernels,
  'order': order_kernels,
  'order_mutants': order_kernels,
  'kernel_mutants': embed.process('mutants.cl'),
}
  test(
    'check-' + name,
    executable('check-' + name, name + '.c', kernels, dependencies: support_dep),
    env: on_check,
    suite: 'check',
    timeout: 300,
  )
endforeach

# A size of sub-group and some tests, for each program of the algorithms.
algorithm_runs = {
  'algorithms-folds': ['64', 'scans_*'],
  'algorithms-selections': ['32', 'selects_*'],
  'algorithms-sorts': ['16', 'sorts_floats_*'],
}

# The part of the conformance suite that has the most kinds of kernel and of memory for its time.
# With a sanitizer, the programs above have to do.
if is_plain_build
  foreach entry : conformance_programs
    if entry['suite'] in ['graphs', 'memory'] or entry['name'] in [
      'builtins-atomics',
      'builtins-groups',
      'core-arguments',
      'core-launches',
      'language-cases',
      'modules-alignment',
      'modules-cuda-kernels',
    ]
      test(entry['name'] + ' on check', entry['program'], env: on_check, suite: 'check', timeout: 300)
    endif
    if entry['name'] in algorithm_runs
      size = algorithm_runs[entry['name']][0]
      test(
        '@0@ on check with sub-groups of @1@'.format(entry['name'], size),
        entry['program'],
        args: algorithm_runs[entry['name']][1],
        env: on_check + {'GPUCOMPUTE_SUB_GROUP_SIZE': size},
        suite: 'check',
        timeout: 300,
      )
    endif
  endforeach
endif
