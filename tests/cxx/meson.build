conformance += {'suite': 'cxx', 'name': 'interface', 'sources': files('interface.cpp')}
