/* What buffers and images share: flags, storage, their end and their description. */
#include "image.h"

static void destroy_mem(void *object)
{
    cl_mem mem = object;
    cl_context context = mem->context;
    if (mem->mappings)
        mappings_clear(mem);
    if (mem->image)
        image_destroy(mem);
    if (mem->buffer)
        gpc_buffer_release(mem->buffer);
    if (mem->owns_pointer)
        gpc_free(context->native, mem->pointer);
    if (mem->owns_mirror)
        mapping_memory_free(context, NULL, mem->mirror);
    if (mem->destructors) {
        cl_mem root = mem;
        while (root->parent)
            root = root->parent;
        context_after_work(context, root->used_on, destructors_call, mem->destructors);
    }
    pthread_mutex_destroy(&mem->lock);
    object_unref(mem->parent);
    object_unref(context);
}

static bool has_several(cl_mem_flags flags)
{
    return flags & (flags - 1);
}

cl_int mem_check_flags(cl_context context, cl_mem_flags flags)
{
    if (flags & ~(cl_mem_flags)(KERNEL_ACCESS_FLAGS | HOST_ACCESS_FLAGS | HOST_POINTER_FLAGS))
        return REFUSE(context, CL_INVALID_VALUE, "the flags 0x%jX include unknown ones",
                      (uintmax_t)flags);
    if (has_several(flags & KERNEL_ACCESS_FLAGS) || has_several(flags & HOST_ACCESS_FLAGS) ||
        ((flags & CL_MEM_USE_HOST_PTR) && has_several(flags & HOST_POINTER_FLAGS)))
        return REFUSE(context, CL_INVALID_VALUE, "some of the flags 0x%jX exclude each other",
                      (uintmax_t)flags);
    return CL_SUCCESS;
}

static cl_int inherit_flags(cl_mem parent, cl_mem_flags *flags)
{
    cl_mem_flags kernel = *flags & KERNEL_ACCESS_FLAGS, host = *flags & HOST_ACCESS_FLAGS;
    cl_mem_flags its_kernel = parent->flags & KERNEL_ACCESS_FLAGS;
    cl_mem_flags its_host = parent->flags & HOST_ACCESS_FLAGS;
    if (*flags & HOST_POINTER_FLAGS)
        return REFUSE(parent->context, CL_INVALID_VALUE,
                      "the flags for a host pointer are the buffer's, and cannot be given");
    if ((kernel && (its_kernel & ~CL_MEM_READ_WRITE) && kernel != its_kernel) ||
        ((host & ~CL_MEM_HOST_NO_ACCESS) && its_host && host != its_host))
        return REFUSE(parent->context, CL_INVALID_VALUE,
                      "the flags 0x%jX allow more than the buffer's, 0x%jX", (uintmax_t)*flags,
                      (uintmax_t)parent->flags);
    *flags |=
        (kernel ? 0 : its_kernel) | (host ? 0 : its_host) | (parent->flags & HOST_POINTER_FLAGS);
    return CL_SUCCESS;
}

cl_int mem_create(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
                  void *host_pointer, cl_mem parent, cl_mem *made)
{
    if (properties && properties[0])
        return REFUSE(context, CL_INVALID_PROPERTY, "the property 0x%jX is unknown",
                      (uintmax_t)properties[0]);
    TRY(mem_check_flags(context, flags));
    bool needs_pointer = flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR);
    if (parent)
        TRY(inherit_flags(parent, &flags));
    if (needs_pointer != (host_pointer != NULL))
        return REFUSE(context, CL_INVALID_HOST_PTR,
                      "a host pointer goes with CL_MEM_USE_HOST_PTR or CL_MEM_COPY_HOST_PTR, and "
                      "only with those");
    cl_mem mem = *made = OBJECT_CREATE(struct _cl_mem, KIND_MEM, destroy_mem);
    if (!mem)
        return REFUSE_NO_MEMORY(context);
    mem->context = object_ref(context);
    mem->parent = object_ref(parent);
    mem->flags = flags ? flags : CL_MEM_READ_WRITE;
    mem->has_properties = properties != NULL;
    if (flags & CL_MEM_USE_HOST_PTR)
        mem->mirror = mem->host_pointer = host_pointer;
    pthread_mutex_init(&mem->lock, NULL);
    return CL_SUCCESS;
}

cl_int mem_allocate(cl_mem mem)
{
    cl_context context = mem->context;
    gpc_memory_kind kind =
        context->placement == PLACED_ON_HOST ? GPC_MEMORY_HOST : GPC_MEMORY_DEVICE;
    gpc_status status =
        context->placement == PLACED_BY_USE
            ? gpc_buffer_create(context->native, &GPC_BUFFER_DESC(.size = mem->size), &mem->buffer)
            : gpc_alloc(context->native_devices[0], kind, mem->size, &mem->pointer);
    mem->owns_pointer = mem->pointer != NULL;
    cl_int code = translate(context, status);
    return code == CL_OUT_OF_HOST_MEMORY ? CL_MEM_OBJECT_ALLOCATION_FAILURE : code;
}

cl_int mem_finish_upload(cl_mem mem, gpc_queue *queue, gpc_status status, gpc_event *done)
{
    if (status == GPC_OK)
        status = gpc_event_wait(done);
    cl_int code = translate(mem->context, status);
    /* Or the failure would stay with the queue. */
    if (done && status != GPC_OK)
        gpc_queue_finish(queue);
    gpc_event_release(done);
    return code;
}

cl_int mem_check(cl_mem mem, cl_context context)
{
    if (!object_is(mem, KIND_MEM))
        return REFUSE(context, CL_INVALID_MEM_OBJECT, "%p is not a memory object", (void *)mem);
    if (mem->context != context)
        return REFUSE(context, CL_INVALID_CONTEXT, "the memory object is of another context");
    return CL_SUCCESS;
}

/* It writes only the first time, so threads that share a buffer do not fight over it. */
static void note_use(cl_mem mem, cl_command_queue queue)
{
    while (mem->parent)
        mem = mem->parent;
    if (!(atomic_load_explicit(&mem->used_on, memory_order_relaxed) & queue->record->bit))
        mem->used_on |= queue->record->bit;
}

static cl_int check_device_has_image(cl_mem image, cl_command_queue queue)
{
    if (image->image->natives[queue->device_index])
        return CL_SUCCESS;
    if (!device_can(queue->device, GPC_CAN_IMAGES))
        return REFUSE(image->context, CL_INVALID_OPERATION, "the queue's device has no images");
    return REFUSE(image->context, CL_IMAGE_FORMAT_NOT_SUPPORTED,
                  "the queue's device has no images of this format and size");
}

cl_int mem_use(cl_command_queue queue, cl_mem mem, enum host_access access)
{
    TRY(object_check(queue, KIND_QUEUE));
    TRY(mem_check(mem, queue->context));
    if (((access & HOST_READS) &&
         (mem->flags & (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS))) ||
        ((access & HOST_WRITES) && (mem->flags & (CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS))))
        return REFUSE(mem->context, CL_INVALID_OPERATION,
                      "the memory object's flags, 0x%jX, deny the host this access",
                      (uintmax_t)mem->flags);
    if (mem->image)
        TRY(check_device_has_image(mem, queue));
    note_use(mem, queue);
    return CL_SUCCESS;
}

cl_int mem_as_argument(cl_mem mem, cl_command_queue queue, gpc_arg *argument)
{
    note_use(mem, queue);
    if (mem->image) {
        *argument = (gpc_arg){GPC_ARG_IMAGE, sizeof(gpc_image *),
                              &mem->image->natives[queue->device_index]};
        return check_device_has_image(mem, queue);
    }
    if (mem->buffer)
        *argument = (gpc_arg){mem->flags & CL_MEM_READ_ONLY ? GPC_ARG_BUFFER_READ : GPC_ARG_BUFFER,
                              sizeof(gpc_buffer *), &mem->buffer};
    else
        *argument = (gpc_arg){GPC_ARG_POINTER, sizeof(void *), &mem->pointer};
    return CL_SUCCESS;
}

cl_int clRetainMemObject(cl_mem mem)
{
    return object_retain(mem, KIND_MEM);
}

cl_int clReleaseMemObject(cl_mem mem)
{
    ENTER();
    return object_release(mem, KIND_MEM);
}

cl_int clSetMemObjectDestructorCallback(cl_mem mem, void(CL_CALLBACK *callback)(cl_mem, void *),
                                        void *data)
{
    ENTER();
    TRY(object_check(mem, KIND_MEM));
    return destructors_add(mem->context, &mem->destructors,
                           (struct destructor){.of_mem = callback, .handle = mem, .data = data});
}

cl_int clGetMemObjectInfo(cl_mem mem, cl_mem_info name, size_t room, void *value, size_t *size)
{
    ENTER();
    TRY(object_check(mem, KIND_MEM));
    const struct answer *answer = &(struct answer){mem->context, room, value, size};
    switch (name) {
    case CL_MEM_TYPE:
        return ANSWER(answer, cl_mem_object_type, mem->type);
    case CL_MEM_FLAGS:
        return ANSWER(answer, cl_mem_flags, mem->flags);
    case CL_MEM_SIZE:
        return ANSWER(answer, size_t, mem->size);
    case CL_MEM_HOST_PTR:
        return ANSWER(answer, void *, mem->host_pointer);
    case CL_MEM_MAP_COUNT:
        return ANSWER(answer, cl_uint, mem->mapping_count);
    case CL_MEM_REFERENCE_COUNT:
        return ANSWER(answer, cl_uint, object_users(mem));
    case CL_MEM_CONTEXT:
        return ANSWER(answer, cl_context, mem->context);
    case CL_MEM_ASSOCIATED_MEMOBJECT:
        return ANSWER(answer, cl_mem, mem->parent);
    case CL_MEM_OFFSET:
        return ANSWER(answer, size_t, mem->offset);
    case CL_MEM_USES_SVM_POINTER:
        return ANSWER(answer, cl_bool, context_svm_bytes_at(mem->context, mem->host_pointer) != 0);
    case CL_MEM_PROPERTIES:
        return answer_bytes(answer, &(cl_mem_properties){0},
                            mem->has_properties ? sizeof(cl_mem_properties) : 0);
    default:
        return answer_unknown(answer, name);
    }
}

/* Bytes move when a command needs them, so this only takes its place in the order. */
cl_int clEnqueueMigrateMemObjects(cl_command_queue queue, cl_uint mem_count, const cl_mem *mems,
                                  cl_mem_migration_flags flags, cl_uint count,
                                  const cl_event *wait_list, cl_event *event)
{
    ENTER();
    TRY(object_check(queue, KIND_QUEUE));
    if (mem_count == 0 || !mems)
        return REFUSE(queue->context, CL_INVALID_VALUE, "no memory object is given");
    for (cl_uint i = 0; i < mem_count; i++)
        TRY(mem_check(mems[i], queue->context));
    TRY(check_migration_flags(queue->context, flags));
    return enqueue_nothing(queue, CL_COMMAND_MIGRATE_MEM_OBJECTS,
                           (struct events){count, wait_list, event, false});
}

cl_int check_migration_flags(cl_context context, cl_mem_migration_flags flags)
{
    if (flags & ~(cl_mem_migration_flags)(CL_MIGRATE_MEM_OBJECT_HOST |
                                          CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED))
        return REFUSE(context, CL_INVALID_VALUE, "the flags 0x%jX include unknown ones",
                      (uintmax_t)flags);
    return CL_SUCCESS;
}
