sources += files(
  'address_map.c',
  'alloc.c',
  'driver_block.c',
  'guard.c',
  'handover.c',
  'heap.c',
  'pending.c',
  'pointers.c',
  'pool.c',
  'queries.c',
  'sharing.c',
  'state.c',
)
