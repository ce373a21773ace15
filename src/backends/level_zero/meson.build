# Only the headers: the loader is opened at run time.
level_zero_found = cc.has_header_symbol(
  'level_zero/ze_api.h',
  'ZE_PCI_PROPERTIES_EXT_NAME',
  required: get_option('level_zero'),
)
level_zero_args = []
if level_zero_found
  foreach feature, symbol : {
    'IN_ORDER_LISTS': 'ZE_COMMAND_QUEUE_FLAG_IN_ORDER',
    'INIT_DRIVERS': 'zeInitDrivers',
  }
    if cc.has_header_symbol('level_zero/ze_api.h', symbol)
      level_zero_args += '-DLEVEL_ZERO_HAS_' + feature
    endif
  endforeach
  source_args += level_zero_args
  sources += files(
    'backend.c',
    'describe.c',
    'device.c',
    'driver.c',
    'event.c',
    'fence.c',
    'graph.c',
    'image.c',
    'ipc.c',
    'kernel.c',
    'launch.c',
    'memory.c',
    'module.c',
    'pin.c',
    'stream.c',
    'work_dim.c',
  )
endif
