sources += files('kernel.c', 'kernel_query.c', 'module.c', 'module_query.c', 'offline.c')
