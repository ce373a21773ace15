sources += files('instrument.c')
sources += embed.process('declarations.hpp', 'hooks.hpp', '../../base/check_kernel.h')
