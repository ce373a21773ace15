/* Finding out what memory a pointer points to. */
#ifndef CORE_ALLOC_POINTERS_H
#define CORE_ALLOC_POINTERS_H

#include "core/alloc/state.h"

/* Describes the memory at `pointer`, asking `asker` before the other open devices if the context
 * did not allocate it. Ordinary host memory has no `device`. Gives false for memory of the
 * context's pools that is in no live allocation. */
bool memory_describe(gpc_device *asker, const void *pointer, gpc_pointer_info *info);

/* Whether an open device other than `asker` knows a pointer that the context did not allocate. */
bool memory_identify_elsewhere(const gpc_device *asker, const void *pointer,
                               gpc_pointer_info *info);

/* The same question for the devices that are not open yet, which it opens: another library may have
 * allocated the memory on one that this context has had no need of. */
bool memory_identify_after_opening(gpc_context *context, const void *pointer,
                                   gpc_pointer_info *info);

/* The `name_address` of the context's holder. */
void memory_name_address(gpc_context *context, uint64_t address, char *text, size_t size);

/* Refuses a known pointer that the device cannot reach. Called while `check_pointers` is set. */
gpc_status memory_check_pointer(gpc_device *device, const void *pointer);

#endif
