foreach part : ['preprocessor', 'rewriter', 'resolve']
  name = 'language-' + part
  program = executable(
    name,
    files(part + '.c', 'translation.c'),
    dependencies: [fixture_dep, internal_dep],
  )
  test(name, program, suite: 'modules', timeout: 120)
endforeach

language_cases = embed.process(
  'kernels/check.cl',
  'kernels/pointers.cl',
  'kernels/records.cl',
  'kernels/scalars.cl',
  'kernels/statements.cl',
  'kernels/vectors.cl',
)
conformance += {
  'suite': 'modules',
  'name': 'language',
  'sources': [files('language.c'), language_cases],
}
test(
  'language-compilers',
  executable('language-compilers', 'compilers.c', language_cases, dependencies: support_dep),
  suite: 'modules',
  timeout: 300,
)
