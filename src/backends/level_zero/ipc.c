/* A Level Zero IPC handle begins with a file descriptor of the process that made it. So that ours
 * can travel as plain bytes, the importer takes its own copy of that descriptor from the exporter,
 * which needs Linux 5.6 and the right to trace it. */
#include "backends/level_zero/ipc.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

struct token {
    union {
        ze_ipc_mem_handle_t memory;
        ze_ipc_event_pool_handle_t pool;
        int file;
    } handle;
    pid_t exporter;
};
_Static_assert(sizeof(struct token) <= FENCE_TOKEN_SIZE &&
                   sizeof(struct token) <= NATIVE_MEMORY_HANDLE_SIZE,
               "a token must fit its carriers");

/* Gives a copy that has another number than the original. Given the same number, Intel's newer
 * drivers would make a copy of their own. */
static int copy_file(pid_t exporter, int original, int *cause)
{
    int process = (int)syscall(SYS_pidfd_open, exporter, 0);
    int first = process < 0 ? -1 : (int)syscall(SYS_pidfd_getfd, process, original, 0);
    int file = first >= 0 && first == original ? fcntl(first, F_DUPFD_CLOEXEC, 0) : first;
    *cause = errno;
    if (file != first)
        close(first);
    if (process >= 0)
        close(process);
    return file;
}

/* `token->handle.file` becomes the caller's. */
static gpc_status receive(const void *bytes, struct token *token)
{
    int cause;
    memcpy(token, bytes, sizeof *token);
    token->handle.file = copy_file(token->exporter, token->handle.file, &cause);
    if (token->handle.file >= 0)
        return GPC_OK;
    if (cause == EPERM)
        return error_set(GPC_ERROR_UNSUPPORTED,
                         "Level Zero handles need the right to trace process %d, which it can "
                         "give with prctl(PR_SET_PTRACER)",
                         token->exporter);
    return error_set(cause == ENOSYS ? GPC_ERROR_UNSUPPORTED : GPC_ERROR_INVALID_ARGUMENT,
                     "cannot take the handle from process %d: %s", token->exporter,
                     strerror(cause));
}

gpc_status level_zero_ipc_export(struct native_device *device, void *pointer, void *handle)
{
    struct token token = {.exporter = getpid()};
    TRY(ZE(zeMemGetIpcHandle, device->context->handle, pointer, &token.handle.memory));
    memcpy(handle, &token, sizeof token);
    return GPC_OK;
}

gpc_status level_zero_ipc_open(struct native_device *device, const void *handle, void **pointer)
{
    struct token token;
    TRY(receive(handle, &token));
    gpc_status status = ZE(zeMemOpenIpcHandle, device->context->handle, device->physical->handle,
                           token.handle.memory, 0, pointer);
    close(token.handle.file);
    return status;
}

void level_zero_ipc_close(struct native_device *device, void *pointer)
{
    ze.zeMemCloseIpcHandle(device->context->handle, pointer);
}

gpc_status level_zero_export_token(struct native_fence *fence, void *bytes)
{
    struct token token = {.exporter = getpid()};
    TRY(ZE(zeEventPoolGetIpcHandle, fence->event->pool, &token.handle.pool));
    memcpy(bytes, &token, sizeof token);
    return GPC_OK;
}

gpc_status level_zero_import_token(struct native_device *device, const void *bytes,
                                   struct native_fence **imported)
{
    struct token token;
    struct native_fence *fence;
    TRY(level_zero_fence_create(device, 0, &fence));
    gpc_status status = receive(bytes, &token);
    /* Intel's driver closes a pool's descriptor, unlike memory's, and may even if it fails. */
    if (status == GPC_OK)
        status = level_zero_event_share(device->context->handle, &token.handle.pool, &fence->event);
    if (status != GPC_OK)
        level_zero_fence_destroy(fence);
    else
        *imported = fence;
    return status;
}
