/* Registering the application's memory, on drivers with EXTENSION_MAP_SYSTEM_MEMORY. */
#ifndef BACKENDS_LEVEL_ZERO_PIN_H
#define BACKENDS_LEVEL_ZERO_PIN_H

#include "backends/level_zero/device.h"

gpc_status level_zero_pin(struct native_device *device, void *pointer, size_t size);
void level_zero_unpin(struct native_device *device, void *pointer);

/* Whether the address is in a page that holds registered memory. The driver calls all of such a
 * page its own, but the bytes beside the registered ones are still ordinary memory. */
bool level_zero_page_is_pinned(const void *pointer);

#endif
