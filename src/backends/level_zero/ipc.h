/* Sharing memory and events with other processes. */
#ifndef BACKENDS_LEVEL_ZERO_IPC_H
#define BACKENDS_LEVEL_ZERO_IPC_H

#include "backends/level_zero/fence.h"

gpc_status level_zero_ipc_export(struct native_device *device, void *pointer, void *handle);
gpc_status level_zero_ipc_open(struct native_device *device, const void *handle, void **pointer);
void level_zero_ipc_close(struct native_device *device, void *pointer);
gpc_status level_zero_export_token(struct native_fence *fence, void *bytes);
gpc_status level_zero_import_token(struct native_device *device, const void *bytes,
                                   struct native_fence **imported);

#endif
