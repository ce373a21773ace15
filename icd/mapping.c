/* Mapping buffers and images.
 *
 * A map copies a part of the object to the host, and an unmap copies it back if it may have been
 * written. The host's copy is in the object's mirror if it has one, and otherwise in memory that
 * lasts as long as the mapping. Where the mirror is the object's storage, nothing is copied. Any
 * mappings may be open at once, since nothing else knows of them. */
#include "image.h"

#include <search.h>
#include <stdlib.h>

#define PAGE_ALIGNMENT 4096

struct mapping {
    gpc_pitched host;
    struct image_part part; /* of a buffer, the bytes are the first axis */
    cl_map_flags flags;
    struct mapping *earlier; /* one with the same address */
};

void *mapping_memory_allocate(cl_context context, cl_command_queue queue, size_t size)
{
    void *memory = NULL;
    gpc_alloc_desc desc = GPC_ALLOC_DESC(.kind = GPC_MEMORY_HOST, .size = size);
    gpc_status status = queue ? gpc_enqueue_alloc(queue->native, &desc, &memory, NULL, NULL)
                              : gpc_alloc_with(context->native_devices[0], &desc, &memory);
    return status == GPC_OK || posix_memalign(&memory, PAGE_ALIGNMENT, size) == 0 ? memory : NULL;
}

void mapping_memory_free(cl_context context, cl_command_queue queue, void *memory)
{
    gpc_status status = queue ? gpc_enqueue_free(queue->native, memory, NULL, NULL)
                              : gpc_free(context->native, memory);
    if (status == GPC_ERROR_INVALID_ARGUMENT) /* it is not pinned */
        context_after_work(context, ALL_QUEUES, free, memory);
}

static int compare_addresses(const void *one, const void *other)
{
    uintptr_t left = (uintptr_t)((const struct mapping *)one)->host.pointer;
    uintptr_t right = (uintptr_t)((const struct mapping *)other)->host.pointer;
    return (left > right) - (left < right);
}

/* Gives false if there is no memory. */
static bool remember(cl_mem mem, struct mapping *mapping)
{
    pthread_mutex_lock(&mem->lock);
    struct mapping **latest = tsearch(mapping, &mem->mappings, compare_addresses);
    if (latest) {
        mapping->earlier = *latest == mapping ? NULL : *latest;
        *latest = mapping;
        mem->mapping_count++;
    }
    pthread_mutex_unlock(&mem->lock);
    return latest != NULL;
}

/* Takes the latest mapping at an address out of the object. NULL if there is none. */
static struct mapping *take(cl_mem mem, const void *pointer)
{
    struct mapping key = {.host.pointer = pointer};
    pthread_mutex_lock(&mem->lock);
    struct mapping **latest = tfind(&key, &mem->mappings, compare_addresses);
    struct mapping *mapping = latest ? *latest : NULL;
    if (mapping && mapping->earlier)
        *latest = mapping->earlier;
    else if (mapping)
        tdelete(&key, &mem->mappings, compare_addresses);
    mem->mapping_count -= mapping != NULL;
    pthread_mutex_unlock(&mem->lock);
    return mapping;
}

static void discard(cl_command_queue queue, cl_mem mem, struct mapping *mapping)
{
    if (!mem->mirror)
        mapping_memory_free(mem->context, queue, (void *)mapping->host.pointer);
    free(mapping);
}

void mappings_clear(cl_mem mem)
{
    /* The root of a tree points to its key. */
    while (mem->mappings)
        discard(NULL, mem, take(mem, (*(struct mapping **)mem->mappings)->host.pointer));
}

static gpc_status do_nothing(void *user)
{
    (void)user;
    return GPC_OK;
}

static gpc_status enqueue_transfer(const struct command *command, cl_mem mem,
                                   const struct mapping *mapping, bool to_host)
{
    cl_map_flags skips = to_host ? CL_MAP_WRITE_INVALIDATE_REGION : CL_MAP_READ;
    /* The program may read on while the unmap waits for a user event. A held host task keeps the
     * mapping's memory from being reused, which an empty command would not. */
    if (!to_host && mapping->flags == skips && !mem->mirror && mem->context->open_holds)
        return gpc_enqueue_host_task(command->on, do_nothing, NULL, command->after, command->done);
    if (mapping->flags == skips || (mem->mirror && mem->mirror == mem->pointer))
        return command_enqueue_nothing(command);
    if (mem->image)
        return image_enqueue_transfer(command, mem->image->natives[command->queue->device_index],
                                      &mapping->part, mapping->host, to_host);
    gpc_pitched device = mem_at(mem, mapping->part.origin.x);
    return enqueue_copy(command, to_host ? mapping->host : device, to_host ? device : mapping->host,
                        mapping->part.extent.width);
}

cl_int check_map_flags(cl_context context, cl_map_flags flags)
{
    if (flags != CL_MAP_WRITE_INVALIDATE_REGION &&
        (flags & ~(cl_map_flags)(CL_MAP_READ | CL_MAP_WRITE)))
        return REFUSE(context, CL_INVALID_VALUE, "0x%jX are not valid flags of a mapping",
                      (uintmax_t)flags);
    return CL_SUCCESS;
}

static enum host_access access_of(cl_map_flags flags)
{
    return (flags & CL_MAP_READ ? HOST_READS : 0) |
           (flags & (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION) ? HOST_WRITES : 0);
}

/* Finds or allocates the host's side of a mapping. Its pointer is NULL if there is no memory. */
static gpc_pitched place(cl_command_queue queue, cl_mem mem, const struct image_part *part)
{
    const struct image *image = mem->image;
    const gpc_position *at = &part->origin;
    if (!image)
        return (gpc_pitched){.pointer = mem->mirror ? mem->mirror + at->x
                                                    : mapping_memory_allocate(mem->context, queue,
                                                                              part->extent.width)};
    if (mem->mirror)
        return (gpc_pitched){.pointer = mem->mirror + at->x * image->texel_size +
                                        at->y * image->row_pitch + at->z * image->slice_pitch,
                             .row_pitch = image->row_pitch,
                             .slice_pitch = image->slice_pitch};
    gpc_pitched host = {0};
    image_take_pitches(mem, &part->extent, &host);
    host.pointer =
        mapping_memory_allocate(mem->context, queue, host.slice_pitch * part->extent.depth);
    return host;
}

static cl_int map(cl_command_queue queue, cl_mem mem, cl_map_flags flags,
                  const struct image_part *part, struct events events, gpc_pitched *host)
{
    TRY(check_map_flags(queue->context, flags));
    struct command command;
    TRY(command_begin(&command, queue, mem->image ? CL_COMMAND_MAP_IMAGE : CL_COMMAND_MAP_BUFFER,
                      events));
    struct mapping *mapping = malloc(sizeof *mapping);
    if (!mapping)
        return command_abandon(&command, REFUSE_NO_MEMORY(queue->context));
    struct mapping made = *mapping = (struct mapping){place(queue, mem, part), *part, flags, NULL};
    if (!made.host.pointer || !remember(mem, mapping)) {
        discard(NULL, mem, mapping);
        return command_abandon(&command, REFUSE(queue->context, CL_MAP_FAILURE,
                                                "the host has no memory for the mapping"));
    }
    cl_int code = command_end(&command, enqueue_transfer(&command, mem, &made, true));
    if (code == CL_SUCCESS)
        *host = made.host;
    else if ((mapping = take(mem, made.host.pointer)))
        discard(NULL, mem, mapping);
    return code;
}

static cl_int map_buffer(cl_command_queue queue, cl_mem buffer, cl_map_flags flags, size_t offset,
                         size_t size, struct events events, gpc_pitched *host)
{
    TRY(buffer_use(queue, buffer, access_of(flags)));
    TRY(buffer_check_range(buffer, offset, size));
    if (size == 0)
        return REFUSE(queue->context, CL_INVALID_VALUE, "the size is 0");
    return map(queue, buffer, flags, &(struct image_part){{offset, 0, 0}, {size, 1, 1}}, events,
               host);
}

void *clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                         cl_map_flags flags, size_t offset, size_t size, cl_uint count,
                         const cl_event *wait_list, cl_event *event, cl_int *error)
{
    ENTER();
    gpc_pitched host = {0};
    cl_int status = map_buffer(queue, buffer, flags, offset, size,
                               (struct events){count, wait_list, event, blocking}, &host);
    if (error)
        *error = status;
    return (void *)host.pointer;
}

void *clEnqueueMapImage(cl_command_queue queue, cl_mem image, cl_bool blocking, cl_map_flags flags,
                        const size_t *origin, const size_t *region, size_t *row_pitch,
                        size_t *slice_pitch, cl_uint count, const cl_event *wait_list,
                        cl_event *event, cl_int *error)
{
    ENTER();
    gpc_pitched host = {0};
    struct image_part part;
    cl_int status = image_use(queue, image, access_of(flags), origin, region, &part);
    if (status == CL_SUCCESS && (!row_pitch || (!slice_pitch && image_has_slices(image->type))))
        status = REFUSE(queue->context, CL_INVALID_VALUE, "the place for a pitch is NULL");
    if (status == CL_SUCCESS)
        status = map(queue, image, flags, &part, (struct events){count, wait_list, event, blocking},
                     &host);
    if (status == CL_SUCCESS) {
        *row_pitch = host.row_pitch;
        if (slice_pitch)
            *slice_pitch = image_slice_pitch(image->type, &host);
    }
    if (error)
        *error = status;
    return (void *)host.pointer;
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem mem, void *pointer, cl_uint count,
                               const cl_event *wait_list, cl_event *event)
{
    ENTER();
    TRY(mem_use(queue, mem, HOST_NEITHER));
    struct command command;
    TRY(command_begin(&command, queue, CL_COMMAND_UNMAP_MEM_OBJECT,
                      (struct events){count, wait_list, event, false}));
    struct mapping *mapping = take(mem, pointer);
    if (!mapping)
        return command_abandon(&command,
                               REFUSE(queue->context, CL_INVALID_VALUE,
                                      "%p is not a mapping of the memory object", pointer));
    cl_int code = command_end(&command, enqueue_transfer(&command, mem, mapping, false));
    if (code == CL_SUCCESS || !remember(mem, mapping))
        discard(queue, mem, mapping);
    return code;
}
