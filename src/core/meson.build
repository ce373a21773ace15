# From the bottom up: each folder may use those before it. scripts/check_layers.py reads this order.
subdir('order')
subdir('schedule')
subdir('alloc')
subdir('transfer')
subdir('buffer')
subdir('image')
subdir('kernel')
subdir('graph')

sources += files('setup.c')
