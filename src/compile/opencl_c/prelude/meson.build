# A part may use only the parts before it, so the order matters.
prelude_files = files(
  'core.hpp',
  'work_item.hpp',
  'half.hpp',
  'vector.hpp',
  'operators.hpp',
  'swizzle.hpp',
  'generic.hpp',
  'relational.hpp',
  'integer.hpp',
  'gnu.hpp',
  'math.hpp',
  'geometric.hpp',
  'convert.hpp',
  'memory.hpp',
  'atomic.hpp',
  'sub_group.hpp',
  'printf.hpp',
  'texel.hpp',
  'image.hpp',
)
prelude_parts = custom_target(
  input: prelude_files,
  output: ['prelude.txt', 'prelude_index.h'],
  command: [find_program('index.py'), '@OUTPUT@', '@INPUT@'],
)

sources += files('prelude.c')
sources += prelude_parts[1]
sources += embed.process(prelude_parts[0], 'macros.cl', '../../../base/portable.h')
