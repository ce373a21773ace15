/* What the rest of the core calls in this folder. */
#ifndef CORE_MEMORY_HOOKS_H
#define CORE_MEMORY_HOOKS_H

#include "core/launch.h"

/* Sets context->memory. The devices are known, and may not be open. */
gpc_status memory_create(gpc_context *context);

/* All work has ended and the devices are still open. Drops whatever queues and events it keeps, and
 * frees everything; what it defers to the horizon is destroyed at once. */
void memory_destroy(gpc_context *context);

/* The bytes of the device's memory that this context has taken from the driver. */
uint64_t memory_reserved(gpc_device *device);

/* Refuses a known pointer that the device cannot reach. Called while `check_pointers` is set. */
gpc_status memory_check_pointer(gpc_device *device, const void *pointer);

/* Turns peer access on, so that kernels can also follow pointers that are not their arguments. */
gpc_status memory_enable_peer(gpc_device *device, gpc_device *peer, bool *enabled);

/* Checks an argument that is a buffer, image or sampler. `param` is NULL if it is unknown. */
gpc_status memory_check_handle(gpc_device *device, const gpc_arg *arg, const struct param *param);

/* The `lower` of launch_with_handles_type: moves the buffers, and enqueues a launch_type. */
gpc_status memory_lower_launch(const struct command *command, gpc_queue *queue,
                               const gpc_wait_list *after, gpc_event **done);

#endif
