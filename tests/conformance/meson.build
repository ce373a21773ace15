# Builds each program that the folders listed, as SUITE-NAME in this folder, so that all of them
# can also be run on a machine without Meson.
conformance_programs = []
foreach entry : conformance
  name = '@0@-@1@'.format(entry['suite'], entry['name'])
  program = executable(
    name,
    entry['sources'],
    c_args: entry.get('c_args', []),
    dependencies: [support_dep, entry.get('dependencies', [])],
    override_options: ['cpp_std=c++17'],
  )
  conformance_programs += {'suite': entry['suite'], 'name': name, 'program': program}
  test(name, program, suite: [entry['suite'], 'conformance'], timeout: 300)
endforeach
