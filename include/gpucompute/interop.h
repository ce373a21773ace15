/* Sharing devices, queues and events with code written on a vendor's own API. Modules, kernels,
 * buffers and images have their `get_native` and `wrap` functions in their own headers.
 *
 * |          | cuda      | hip         | level_zero                   | opencl           |
 * |----------|-----------|-------------|------------------------------|------------------|
 * | platform | NULL      | NULL        | ze_driver_handle_t           | cl_platform_id   |
 * | device   | CUdevice  | its ordinal | ze_device_handle_t           | cl_device_id     |
 * | context  | CUcontext | NULL        | ze_context_handle_t          | cl_context       |
 * | stream   | CUstream  | hipStream_t | an immediate command list    | cl_command_queue |
 * | event    | CUevent   | hipEvent_t  | ze_event_handle_t            | cl_event         |
 *
 * A handle from `get_native` is borrowed, and is valid for as long as the caller keeps the object.
 */
#ifndef GPUCOMPUTE_INTEROP_H
#define GPUCOMPUTE_INTEROP_H

#include <gpucompute/queue.h>

typedef struct gpc_native_device {
    uint32_t struct_size;
    uint32_t reserved;
    const char *backend; /* as GPUCOMPUTE_BACKEND spells it */
    void *platform;
    void *device; /* an integer is stored through intptr_t */
    void *context;
} gpc_native_device;
#define GPC_NATIVE_DEVICE(...) GPC_SIZED_(gpc_native_device, __VA_ARGS__)

/* Gives a device's handles, making its native context if it has none yet. */
GPC_API gpc_status gpc_device_get_native(gpc_device *device, gpc_native_device *native);

/* Makes a context of existing devices and native contexts, which `ownership` is about. */
GPC_API gpc_status gpc_context_wrap(const gpc_native_device *const *devices, uint32_t count,
                                    gpc_ownership ownership, gpc_context **context);

/* Gives the stream of an in-order queue. Work put on it directly is ordered with commands that are
 * submitted, not with those that are held: gpc_enqueue_native() is ordered with both. */
GPC_API gpc_status gpc_queue_get_native(gpc_queue *queue, void **stream);

/* Makes an in-order queue on an existing in-order stream of the device's native context. */
GPC_API gpc_status gpc_queue_wrap(gpc_device *device, void *stream, gpc_ownership ownership,
                                  const gpc_queue_desc *desc, gpc_queue **queue);

/* Gives the native event of a command that was submitted to a device. One that is held, or ran on
 * the host, has none: that is GPC_ERROR_INVALID_STATE. */
GPC_API gpc_status gpc_event_get_native(gpc_event *event, void **native);

/* Makes an event from a native one whose work is submitted, and which is not recorded again. A
 * borrowed one must outlive the commands and callbacks that wait for it. */
GPC_API gpc_status gpc_event_wrap(gpc_device *device, void *native, gpc_ownership ownership,
                                  gpc_event **event);

/* Puts work on `stream`. Anything but GPC_OK fails the command. */
typedef gpc_status (*gpc_native_work)(void *stream, void *user);

/* Has `work` called once the command can be submitted, on this thread or another, with the device's
 * native context current. The command ends when what `work` put on the stream has. The queue is
 * locked meanwhile, so `work` must not call this library, but for gpc_task_fail(), or wait for
 * anything that does. */
GPC_API gpc_status gpc_enqueue_native(gpc_queue *queue, gpc_native_work work, void *user,
                                      const gpc_wait_list *after, gpc_event **done);

#endif
