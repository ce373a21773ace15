foreach name : [
  'buffers',
  'coherence',
  'copies',
  'failures',
  'fills',
  'images',
  'pools',
  'processes',
  'usm',
]
  conformance += {'suite': 'memory', 'name': name, 'sources': files(name + '.c', 'model.c')}
endforeach
