foreach name : ['containers', 'footprints']
  test(
    'base-' + name,
    executable(name, name + '.c', dependencies: [fixture_dep, internal_dep]),
    suite: 'base',
  )
endforeach
