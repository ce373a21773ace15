conformance += {'suite': 'cxx', 'name': 'interface', 'sources': files('interface.cpp')}
conformance += {'suite': 'cxx', 'name': 'algorithms', 'sources': files('algorithms.cpp')}
