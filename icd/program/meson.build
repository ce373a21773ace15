icd_sources += files()
