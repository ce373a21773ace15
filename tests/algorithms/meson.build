samples_dep = declare_dependency(
  dependencies: libm,
  include_directories: include_directories('.', '../builtins'),
  link_with: static_library(
    'samples',
    files('../builtins/number.c', 'samples.c'),
    dependencies: support_dep,
    include_directories: include_directories('../builtins'),
  ),
)

foreach name : ['commands', 'folds', 'large', 'refusals', 'selections', 'sorts']
  conformance += {
    'suite': 'algorithms',
    'name': name,
    'sources': files(name + '.c'),
    'dependencies': [samples_dep, work_dep],
  }
endforeach

# The suites of the vendors' backends run this, in a build without a sanitizer.
algorithm_builds = []
if get_option('b_sanitize') == 'none'
  algorithm_builds += executable('algorithms-builds', 'builds.c', dependencies: support_dep)
endif
