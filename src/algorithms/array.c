/* Checking the arrays of a call: their types, their bounds, and that they do not overlap. */
#include "algorithms/call.h"

#include <inttypes.h>

/* Far more than any device holds, and far from overflow. */
#define COUNT_LIMIT (UINT64_C(1) << 48)

static gpc_status check_count(uint64_t count)
{
    if (count > COUNT_LIMIT)
        return error_set(GPC_ERROR_LIMIT, "%" PRIu64 " elements are more than the limit of 2^48",
                         count);
    return GPC_OK;
}

static gpc_status check_fit(const struct array *array, uint64_t start, uint64_t room,
                            const char *holder)
{
    if (start > room || array->size > room - start)
        return error_set(GPC_ERROR_INVALID_ARGUMENT,
                         "%" PRIu64 " elements of %s from byte %" PRIu64
                         " go past the end of its %s, which has %" PRIu64 " bytes",
                         array->size / array->type.size, array->type.name, start, holder, room);
    return GPC_OK;
}

static gpc_status place_pointer(const struct device *device, const gpc_array *given,
                                struct array *array)
{
    uint64_t end;
    if (__builtin_add_overflow((uintptr_t)given->pointer, given->offset, &array->first) ||
        __builtin_add_overflow(array->first, array->size, &end))
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "its offset (%" PRIu64 ") overflows",
                         given->offset);
    array->memory.handle = (char *)given->pointer + given->offset;
    gpc_pointer_info info = GPC_POINTER_INFO();
    gpc_status status = gpc_pointer_query(device->context, given->pointer, &info);
    if (status == GPC_OK)
        return check_fit(array, array->first - (uintptr_t)info.base, info.size, "allocation");
    if (status != GPC_ERROR_NOT_FOUND)
        return status;
    if (device->info.capabilities & GPC_CAN_SYSTEM_MEMORY)
        return GPC_OK;
    return error_set(GPC_ERROR_INVALID_ARGUMENT,
                     "%p is in no live allocation, and %s cannot use ordinary memory",
                     given->pointer, device->info.name);
}

/* A view of just the elements orders the command only with those that use the same bytes. */
static gpc_status place_buffer(const gpc_array *given, enum array_use use, struct array *array)
{
    static const gpc_arg_kind kinds[] = {[ARRAY_READ] = GPC_ARG_BUFFER_READ,
                                         [ARRAY_WRITTEN] = GPC_ARG_BUFFER,
                                         [ARRAY_OVERWRITTEN] = GPC_ARG_BUFFER_OVERWRITE};
    gpc_buffer_info info = GPC_BUFFER_INFO();
    TRY(gpc_buffer_query(given->buffer, &info));
    TRY(check_fit(array, given->offset, info.size, "buffer"));
    if (info.access == (array->is_output ? GPC_ACCESS_READ : GPC_ACCESS_WRITE))
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "its buffer is %s-only",
                         array->is_output ? "read" : "write");
    array->whole = info.parent ? info.parent : given->buffer;
    array->first = info.offset + given->offset;
    if (array->size < info.size)
        TRY(gpc_buffer_create_sub(given->buffer, given->offset, array->size, GPC_ACCESS_DEFAULT,
                                  &array->view));
    array->memory = (struct memory){kinds[use], array->view ? array->view : given->buffer};
    return GPC_OK;
}

static gpc_status check_array(const struct call *call, const gpc_array *given, uint64_t count,
                              enum array_use use, struct array *array)
{
    TRY(type_find(call->device, given->type, call->source, &array->type));
    TRY(check_count(count));
    array->size = count * array->type.size;
    if (given->pointer && given->buffer)
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "it has both a pointer and a buffer");
    if (count == 0)
        return GPC_OK;
    if (!given->pointer && !given->buffer)
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "it has neither a pointer nor a buffer");
    TRY(given->buffer ? place_buffer(given, use, array)
                      : place_pointer(call->device, given, array));
    if (array->first % array->type.alignment != 0)
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "it is not aligned to the %u bytes of %s",
                         array->type.alignment, array->type.name);
    return GPC_OK;
}

gpc_status call_add_array(struct call *call, const char *name, const gpc_array *given,
                          uint64_t count, enum array_use use, struct array **array)
{
    *array = &call->arrays[call->array_count++];
    **array = (struct array){.name = name, .is_output = use != ARRAY_READ, .memory = NO_MEMORY};
    if (!given)
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "`%s` is NULL", name);
    gpc_status status = check_array(call, given, count, use, *array);
    return status == GPC_OK ? GPC_OK : error_prefix(status, "`%s`", name);
}

gpc_status call_add_counts(struct call *call, const char *name, const gpc_array *given,
                           uint64_t count, uint64_t highest, struct array **array)
{
    TRY(call_add_array(call, name, given, count, ARRAY_OVERWRITTEN, array));
    const struct type *type = &(*array)->type;
    if (!type_is_integer(type) || type->size < sizeof(uint32_t))
        return error_set(GPC_ERROR_INVALID_ARGUMENT,
                         "`%s` is of %s, and must be of uint, int, ulong or long", name,
                         type->name);
    if (highest >> (8 * type->size - 1) >> (type->number == NUMBER_UNSIGNED))
        return error_set(GPC_ERROR_LIMIT, "`%s` is of %s, which cannot hold %" PRIu64, name,
                         type->name, highest);
    return GPC_OK;
}

gpc_status call_check_arithmetic(const struct call *call, const struct array *array)
{
    const gpc_device_info *info = &call->device->info;
    if (array->type.number == NUMBER_REAL && array->type.size == sizeof(double) &&
        !(info->capabilities & GPC_CAN_FP64))
        return error_set(GPC_ERROR_UNSUPPORTED, "`%s` is of double, which %s does not support",
                         array->name, info->name);
    return GPC_OK;
}

gpc_status call_add_elements(struct call *call, const gpc_array *given, uint64_t count,
                             struct recipe *recipe, struct array **from)
{
    *from = NULL;
    recipe->settings[SETTING_FROM_SIZE] = 1;
    if (!given && recipe->texts[TEXT_TRANSFORM])
        return check_count(count);
    TRY(call_add_array(call, "from", given, count, ARRAY_READ, from));
    const struct type *type = &(*from)->type;
    recipe->settings[SETTING_HAS_FROM] = true;
    recipe->settings[SETTING_FROM_SIZE] = type->size;
    recipe->settings[SETTING_FROM_HALF] = type_is_half(type);
    recipe->texts[TEXT_FROM_TYPE] = type->name;
    return call_check_arithmetic(call, *from);
}

bool arrays_work_in_place(struct array *to, struct array *from)
{
    if (!to || !from || to->whole != from->whole || to->first != from->first ||
        to->size != from->size || to->size == 0)
        return false;
    if (to->whole)
        to->memory.kind = GPC_ARG_BUFFER;
    from->memory = to->memory;
    from->size = 0;
    return true;
}

gpc_status call_check_overlaps(const struct call *call)
{
    for (const struct array *a = call->arrays; a < call->arrays + call->array_count; a++)
        for (const struct array *b = call->arrays; b < a; b++)
            if ((a->is_output || b->is_output) && a->whole == b->whole &&
                max_u64(a->first, b->first) < min_u64(a->first + a->size, b->first + b->size))
                return error_set(GPC_ERROR_INVALID_ARGUMENT, "`%s` and `%s` overlap", b->name,
                                 a->name);
    return GPC_OK;
}
