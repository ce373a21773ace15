core_kernels = embed.process('kernels.cl')

foreach name : ['arguments', 'bad_input', 'devices', 'launches', 'lifetime', 'queues', 'selector']
  conformance += {'suite': 'core', 'name': name, 'sources': [files(name + '.c'), core_kernels]}
endforeach

add_languages('cpp', native: false)
conformance += {
  'suite': 'core',
  'name': 'arguments_cxx',
  'sources': [files('arguments.cpp'), core_kernels],
}

if is_variable('tool')
  test('core-tool', find_program('tool.py'), args: tool, suite: 'core', timeout: 120)
endif
