/* The checking device is the host backend with other memory, and other ways to copy and to launch.
 * README.md has its design. These are the slots that differ. */
#ifndef BACKENDS_CHECK_CHECK_H
#define BACKENDS_CHECK_CHECK_H

#include "backends/host/host.h"

#define CHECK_LARGEST_GROUP 1024
#define CHECK_STATIC_LOCAL_LIMIT (48 << 10)
#define CHECK_LARGEST_GRID                                                                         \
    {                                                                                              \
        INT32_MAX, 65535, 65535                                                                    \
    }

/* These go round each operation, which runs on the calling thread. The second is called only if
 * the first succeeds, and gives `status` unless it has a failure of its own. */
gpc_status check_operation_begin(struct native_stream *stream);
gpc_status check_operation_end(struct native_stream *stream, gpc_status status,
                               struct native_fence *signal);

#define SLOT(member, name) extern __typeof__(*((struct backend *)0)->member) check_##name
SLOT(launch, launch);

SLOT(memory.traits, memory_traits);
SLOT(memory.alloc, memory_alloc);
SLOT(memory.free, memory_free);
SLOT(memory.note_allocation, memory_note_allocation);
SLOT(memory.note_free, memory_note_free);
SLOT(memory.pin, memory_pin);
SLOT(memory.unpin, memory_unpin);
SLOT(memory.copy, memory_copy);
SLOT(memory.copy_rect, memory_copy_rect);
SLOT(memory.fill, memory_fill);
SLOT(memory.image_create, image_create);
SLOT(memory.image_destroy, image_destroy);

SLOT(module.load, module_load);
SLOT(module.unload, module_unload);
SLOT(module.create_kernel, module_create_kernel);
#undef SLOT

#endif
