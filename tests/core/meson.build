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
