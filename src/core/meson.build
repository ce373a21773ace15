sources += files()
subdir('memory')
