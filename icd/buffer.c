/* Making buffers and sub-buffers. */
#include "mem.h"

#include <string.h>

static cl_int check_size(cl_context context, size_t size)
{
    uint64_t limit = 0;
    for (cl_uint i = 0; i < context->device_count; i++)
        limit = MAX(limit, context->devices[i]->info->max_allocation);
    if (size == 0 || size > limit)
        return REFUSE(context, CL_INVALID_BUFFER_SIZE, "the size is %zu, and must be from 1 to %ju",
                      size, (uintmax_t)limit);
    return CL_SUCCESS;
}

static cl_int fill_from_host(cl_mem buffer, const void *contents)
{
    if (buffer->context->placement == PLACED_ON_HOST) {
        memcpy(buffer->pointer, contents, buffer->size);
        return CL_SUCCESS;
    }
    gpc_queue *queue;
    TRY(context_get_upload_queue(buffer->context, 0, &queue));
    gpc_event *done;
    gpc_status status =
        gpc_enqueue_copy(queue, buffer->pointer, contents, buffer->size, NULL, &done);
    return mem_finish_upload(buffer, queue, status, done);
}

static cl_int create_storage(cl_mem buffer, const void *contents)
{
    cl_context context = buffer->context;
    /* This way the bytes go to no device before one needs them. */
    if (contents && context->placement == PLACED_BY_USE)
        return translate(context,
                         gpc_buffer_create(context->native,
                                           &GPC_BUFFER_DESC(.size = buffer->size, .data = contents),
                                           &buffer->buffer));
    TRY(mem_allocate(buffer));
    return contents ? fill_from_host(buffer, contents) : CL_SUCCESS;
}

static cl_int create_buffer(cl_context context, const cl_mem_properties *properties,
                            cl_mem_flags flags, size_t size, void *host_pointer, cl_mem *made)
{
    TRY(object_check(context, KIND_CONTEXT));
    TRY(mem_create(context, properties, flags, host_pointer, NULL, made));
    TRY(check_size(context, size));
    cl_mem buffer = *made;
    buffer->type = CL_MEM_OBJECT_BUFFER;
    buffer->size = size;
    size_t svm_bytes = context_svm_bytes_at(context, host_pointer);
    if (svm_bytes && svm_bytes < size)
        return REFUSE(context, CL_INVALID_BUFFER_SIZE,
                      "the size (%zu) is more than the SVM allocation has (%zu)", size, svm_bytes);

    /* Kernels may take any buffer to be aligned, so other memory of the program is only a mirror.
     */
    bool on_host = context->placement == PLACED_ON_HOST;
    if (buffer->host_pointer &&
        (svm_bytes || (on_host && (uintptr_t)host_pointer % BASE_ALIGNMENT == 0))) {
        buffer->pointer = host_pointer;
        return CL_SUCCESS;
    }
    TRY(create_storage(buffer, host_pointer));
    if (!buffer->mirror && on_host)
        buffer->mirror = buffer->pointer;
    /* Programs get pinned memory this way, and some go on using it after the unmap. */
    if (!buffer->mirror && (flags & CL_MEM_ALLOC_HOST_PTR)) {
        buffer->mirror = mapping_memory_allocate(context, NULL, size);
        if (!buffer->mirror)
            return REFUSE_NO_MEMORY(context);
        buffer->owns_mirror = true;
    }
    return CL_SUCCESS;
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host_pointer,
                      cl_int *error)
{
    ENTER();
    cl_mem buffer = NULL;
    cl_int status = create_buffer(context, NULL, flags, size, host_pointer, &buffer);
    return object_deliver(buffer, status, error);
}

cl_mem clCreateBufferWithProperties(cl_context context, const cl_mem_properties *properties,
                                    cl_mem_flags flags, size_t size, void *host_pointer,
                                    cl_int *error)
{
    ENTER();
    cl_mem buffer = NULL;
    cl_int status = create_buffer(context, properties, flags, size, host_pointer, &buffer);
    return object_deliver(buffer, status, error);
}

static void *offset_unless_null(void *pointer, size_t offset)
{
    return pointer ? (char *)pointer + offset : NULL;
}

cl_int mem_view_parent(cl_mem mem)
{
    cl_mem parent = mem->parent;
    mem->pointer = offset_unless_null(parent->pointer, mem->offset);
    mem->host_pointer = offset_unless_null(parent->host_pointer, mem->offset);
    mem->mirror = offset_unless_null(parent->mirror, mem->offset);
    if (!parent->buffer)
        return CL_SUCCESS;
    return translate(mem->context, gpc_buffer_create_sub(parent->buffer, mem->offset, mem->size,
                                                         GPC_ACCESS_DEFAULT, &mem->buffer));
}

static cl_int create_sub_buffer(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type,
                                const cl_buffer_region *region, cl_mem *made)
{
    TRY(object_check(parent, KIND_MEM));
    cl_context context = parent->context;
    if (parent->image || parent->parent)
        return REFUSE(context, CL_INVALID_MEM_OBJECT, "only a whole buffer has sub-buffers");
    TRY(mem_create(context, NULL, flags, NULL, parent, made));
    if (type != CL_BUFFER_CREATE_TYPE_REGION || !region)
        return REFUSE(context, CL_INVALID_VALUE, "no region is given");
    TRY(buffer_check_range(parent, region->origin, region->size));
    if (region->size == 0)
        return REFUSE(context, CL_INVALID_BUFFER_SIZE, "the region's size is 0");
    if (region->origin % BASE_ALIGNMENT != 0)
        return REFUSE(context, CL_MISALIGNED_SUB_BUFFER_OFFSET,
                      "the origin (%zu) is not a multiple of %d", region->origin, BASE_ALIGNMENT);
    cl_mem buffer = *made;
    buffer->type = CL_MEM_OBJECT_BUFFER;
    buffer->offset = region->origin;
    buffer->size = region->size;
    return mem_view_parent(buffer);
}

cl_mem clCreateSubBuffer(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type,
                         const void *region, cl_int *error)
{
    ENTER();
    cl_mem buffer = NULL;
    cl_int status = create_sub_buffer(parent, flags, type, region, &buffer);
    return object_deliver(buffer, status, error);
}

cl_int buffer_use(cl_command_queue queue, cl_mem buffer, enum host_access access)
{
    TRY(object_check(queue, KIND_QUEUE));
    if (object_is(buffer, KIND_MEM) && buffer->image)
        return REFUSE(queue->context, CL_INVALID_MEM_OBJECT, "an image is given for a buffer");
    return mem_use(queue, buffer, access);
}

cl_int buffer_check_range(cl_mem buffer, size_t offset, size_t size)
{
    if (offset > buffer->size || size > buffer->size - offset)
        return REFUSE(buffer->context, CL_INVALID_VALUE,
                      "%zu bytes at the offset %zu run past the end of a buffer of %zu", size,
                      offset, buffer->size);
    return CL_SUCCESS;
}
