/* Buffers, images and samplers as the arguments of a kernel. */
#include "core/buffer/buffer.h"
#include "core/image/image.h"
#include "core/kernel/kernel.h"
#include "core/kernel/launch_images.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static void *handle_of(const gpc_arg *arg)
{
    void *handle;
    memcpy((void *)&handle, arg->value, sizeof(handle));
    return handle;
}

static bool is_buffer(const gpc_arg *arg)
{
    return arg->kind == GPC_ARG_BUFFER || arg->kind == GPC_ARG_BUFFER_READ ||
           arg->kind == GPC_ARG_BUFFER_OVERWRITE;
}

static gpc_access access_of(const gpc_arg *arg, const struct param *param)
{
    if (arg->kind == GPC_ARG_BUFFER_OVERWRITE)
        return GPC_ACCESS_OVERWRITE;
    if (arg->kind == GPC_ARG_BUFFER_READ || (param && param->read_only))
        return GPC_ACCESS_READ;
    return ((const gpc_buffer *)handle_of(arg))->access;
}

/* The library aligns the places where it keeps a buffer, but not the memory that one wraps. */
static gpc_status check_alignment(const gpc_buffer *buffer, uint32_t alignment)
{
    const char *wrapped = (buffer->parent ? buffer->parent : buffer)->wrapped;
    if (buffer->offset % alignment != 0)
        return error_set(GPC_ERROR_INVALID_ARGUMENT,
                         "it must be aligned to %u bytes, and the view starts at byte %" PRIu64
                         " of its buffer",
                         alignment, buffer->offset);
    if ((uintptr_t)wrapped % alignment != 0)
        return error_set(GPC_ERROR_INVALID_ARGUMENT,
                         "it must be aligned to %u bytes, and the buffer wraps memory at %p",
                         alignment, (const void *)wrapped);
    return GPC_OK;
}

static gpc_status check_buffer(const gpc_buffer *buffer, const gpc_arg *arg,
                               const struct param *param)
{
    if (param)
        TRY(check_alignment(buffer, param_alignment(param)));
    gpc_access access = access_of(arg, param);
    if (access == GPC_ACCESS_READ && buffer->access == GPC_ACCESS_WRITE)
        return error_set(GPC_ERROR_INVALID_ARGUMENT,
                         "the buffer is write-only, and the kernel reads it");
    if (access == GPC_ACCESS_OVERWRITE && param && param->read_only)
        return error_set(GPC_ERROR_INVALID_ARGUMENT,
                         "it is passed as written, and the kernel's parameter is const");
    if (access == GPC_ACCESS_OVERWRITE)
        return buffer_check_writable(buffer);
    if (buffer->access == GPC_ACCESS_READ && arg->kind == GPC_ARG_BUFFER && param &&
        param->kind == PARAM_POINTER && param->type && !param->read_only)
        return error_set(GPC_ERROR_INVALID_ARGUMENT,
                         "the buffer is read-only, and the kernel may write it: declare the "
                         "parameter const, or pass GPC_READ(buffer)");
    return GPC_OK;
}

static gpc_status check_image(const gpc_image *image, const struct param *param)
{
    if (!param || param->kind != PARAM_IMAGE)
        return GPC_OK;
    const char *own = image_shape_name(image->desc.shape);
    if (*param->resolved_type && strcmp(param->resolved_type, own) != 0)
        return error_set(GPC_ERROR_INVALID_ARGUMENT,
                         "the image is %uD (an %s), and the parameter is an %s",
                         image->desc.dimensions, own, param->resolved_type);
    const gpc_buffer *buffer = image->memory.buffer;
    if (buffer && buffer->access == (param->read_only ? GPC_ACCESS_WRITE : GPC_ACCESS_READ))
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "the image's buffer is %s it",
                         param->read_only ? "write-only, and the kernel reads"
                                          : "read-only, and the kernel may write");
    return GPC_OK;
}

gpc_status launch_check_handle(gpc_device *device, const gpc_arg *arg, const struct param *param)
{
    void *handle = handle_of(arg);
    if (is_buffer(arg)) {
        TRY(object_check_in(handle, &buffer_type, device->object.context));
        return check_buffer(handle, arg, param);
    }
    bool is_image = arg->kind == GPC_ARG_IMAGE;
    const struct object_type *type = is_image ? &image_type : &sampler_type;
    TRY(object_check_in(handle, type, device->object.context));
    if ((is_image ? ((gpc_image *)handle)->device : ((gpc_sampler *)handle)->device) != device)
        return error_set(GPC_ERROR_INVALID_HANDLE, "the %s is of another device than the queue",
                         type->name);
    return is_image ? check_image(handle, param) : GPC_OK;
}

static struct buffer_use use_of(const struct launch_command *launch, uint32_t index)
{
    const struct signature *signature = &launch->kernel->signature;
    const struct param *param = index < signature->param_count ? &signature->params[index] : NULL;
    const gpc_arg *arg = &launch->launch.args[index];
    gpc_buffer *buffer = handle_of(arg);
    gpc_access access = access_of(arg, param);
    return (struct buffer_use){.buffer = buffer,
                               .size = buffer->size,
                               .access = access,
                               .bounded = {NULL, buffer->size, access == GPC_ACCESS_READ}};
}

void launch_translate_handles(struct launch_command *launch, gpc_arg *args,
                              const struct buffer_use *uses)
{
    uint32_t pointer_size = launch->kernel->device->description.checks
                                ? sizeof(struct bounded_pointer)
                                : sizeof(void *);
    for (uint32_t index = 0; index < launch->launch.arg_count; index++) {
        const gpc_arg *arg = &launch->launch.args[index];
        args[index] = *arg;
        if (arg->kind == GPC_ARG_IMAGE)
            args[index].value = (const void *)&((gpc_image *)handle_of(arg))->native;
        else if (arg->kind == GPC_ARG_SAMPLER)
            args[index].value = (const void *)&((gpc_sampler *)handle_of(arg))->native;
        else if (is_buffer(arg))
            args[index] = (gpc_arg){GPC_ARG_POINTER, pointer_size, (const void *)&uses++->pointer};
    }
    launch->command.type = &launch_type;
    launch->launch.args = args;
}

size_t launch_list_uses(const struct command *command, struct buffer_use *uses)
{
    const struct launch_command *launch = (const struct launch_command *)command;
    size_t count = 0;
    for (uint32_t index = 0; index < launch->launch.arg_count; index++) {
        if (is_buffer(&launch->launch.args[index]))
            uses[count++] = use_of(launch, index);
    }
    return count;
}

gpc_status launch_copy_bound(const struct command *command, const struct buffer_use *uses,
                             struct command **copy)
{
    struct launch_command launch = *(const struct launch_command *)command;
    gpc_arg *args = calloc(launch.launch.arg_count, sizeof *args);
    if (!args)
        return error_no_memory();
    launch_translate_handles(&launch, args, uses);
    gpc_status status =
        command_copy(launch.kernel->object.context, &launch.command, HOLD_NOTHING, copy);
    free(args);
    return status;
}

gpc_status launch_lower_handles(const struct command *command, gpc_queue *queue,
                                const gpc_wait_list *after, gpc_event **done)
{
    struct launch_command launch = *(const struct launch_command *)command;
    if (UNLIKELY(launch_needs_stand_ins(&launch)))
        return launch_lower_stand_ins(&launch, queue, after, done);
    gpc_arg first_args[32];
    struct buffer_use first_uses[COUNT_OF(first_args)];
    ARRAY(gpc_arg) args = ARRAY_IN(first_args);
    ARRAY(struct buffer_use) uses = ARRAY_IN(first_uses);
    gpc_status status = array_reserve(&args, launch.launch.arg_count);
    if (status == GPC_OK)
        status = array_reserve(&uses, launch.launch.arg_count);
    if (status == GPC_OK) {
        struct buffer_job job = {.command = &launch.command,
                                 .uses = uses.items,
                                 .count = launch_list_uses(command, uses.items)};
        launch_translate_handles(&launch, args.items, uses.items);
        status = job.count ? buffers_enqueue(queue, &job, after, done)
                           : enqueue(queue, &launch.command, after, done);
    }
    array_clear(&uses);
    array_clear(&args);
    return status;
}
