foreach part : ['preprocessor', 'rewriter', 'resolve']
  name = 'language-' + part
  program = executable(
    name,
    files(part + '.c', 'translation.c'),
    dependencies: [fixture_dep, internal_dep],
  )
  test(name, program, suite: 'modules', timeout: 120)
endforeach
