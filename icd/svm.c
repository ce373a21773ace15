/* Coarse-grain shared virtual memory. It is USM that the host can always reach, so mapping it only
 * takes a place in the order. */
#include "mem.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

typedef void(CL_CALLBACK *svm_free_function)(cl_command_queue, cl_uint, void *[], void *);

struct allocation {
    uintptr_t start;
    size_t size;
};

/* Allocations that overlap count as equal, which lets one byte find the one that it is in. */
static int compare_allocations(const void *one, const void *other)
{
    const struct allocation *left = one, *right = other;
    if (left->start < right->start)
        return right->start - left->start < left->size ? 0 : -1;
    return left->start - right->start < right->size ? 0 : 1;
}

/* Under the context's lock. */
static struct allocation *find(cl_context context, const void *pointer)
{
    struct allocation **found =
        tfind(&(struct allocation){(uintptr_t)pointer, 1}, &context->svm, compare_allocations);
    return found ? *found : NULL;
}

size_t context_svm_bytes_at(cl_context context, const void *pointer)
{
    if (!pointer)
        return 0;
    pthread_mutex_lock(&context->lock);
    const struct allocation *allocation = find(context, pointer);
    size_t bytes = allocation ? allocation->start + allocation->size - (uintptr_t)pointer : 0;
    pthread_mutex_unlock(&context->lock);
    return bytes;
}

/* A CPU can use any device's pinned memory, so it is the last choice. */
static cl_uint choose_owner(cl_context context)
{
    cl_uint owner = context->device_count;
    for (cl_uint i = 0; i < context->device_count; i++) {
        if (device_has_svm(context->devices[i]) && !device_runs_on_host(context->devices[i]))
            return i;
        if (device_has_svm(context->devices[i]))
            owner = MIN(owner, i);
    }
    return owner;
}

/* Memory that moves is faster. It serves only if the host may touch it while unrelated kernels run,
 * and if all the devices have the same driver. */
static gpc_memory_kind choose_kind(cl_context context, cl_device_id owner)
{
    for (cl_uint i = 0; i < context->device_count; i++)
        if (strcmp(context->devices[i]->info->backend, owner->info->backend) != 0)
            return GPC_MEMORY_HOST;
    return device_can(owner, GPC_CAN_SHARED_MEMORY | GPC_CAN_CONCURRENT_ACCESS) ? GPC_MEMORY_SHARED
                                                                                : GPC_MEMORY_HOST;
}

static cl_int allocate(cl_context context, size_t size, size_t alignment, void **pointer)
{
    cl_uint owner = choose_owner(context);
    if (owner == context->device_count)
        return REFUSE(context, CL_INVALID_OPERATION, "no device of the context has SVM");
    cl_device_id device = context->devices[owner];
    if (size == 0 || size > device->info->max_allocation)
        return REFUSE(context, CL_INVALID_VALUE, "the size is %zu, and must be from 1 to %ju", size,
                      (uintmax_t)device->info->max_allocation);
    gpc_alloc_desc desc =
        GPC_ALLOC_DESC(.kind = choose_kind(context, device), .size = size, .alignment = alignment);
    return translate(context, gpc_alloc_with(context->native_devices[owner], &desc, pointer));
}

void *clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment)
{
    ENTER();
    if (!object_is(context, KIND_CONTEXT))
        return NULL;
    if (flags & ~(cl_svm_mem_flags)KERNEL_ACCESS_FLAGS)
        return REFUSE(context, NULL, "the flags 0x%jX are not those of coarse-grain SVM",
                      (uintmax_t)flags);
    void *pointer;
    if (mem_check_flags(context, flags) != CL_SUCCESS ||
        allocate(context, size, alignment, &pointer) != CL_SUCCESS)
        return NULL;
    struct allocation *allocation = malloc(sizeof *allocation);
    bool recorded = false;
    if (allocation) {
        *allocation = (struct allocation){(uintptr_t)pointer, size};
        pthread_mutex_lock(&context->lock);
        recorded = tsearch(allocation, &context->svm, compare_allocations);
        pthread_mutex_unlock(&context->lock);
    }
    if (recorded)
        return pointer;
    free(allocation);
    gpc_free(context->native, pointer);
    return REFUSE(context, NULL, "out of host memory");
}

void clSVMFree(cl_context context, void *pointer)
{
    ENTER();
    if (!object_is(context, KIND_CONTEXT) || !pointer)
        return;
    pthread_mutex_lock(&context->lock);
    struct allocation *allocation = find(context, pointer);
    bool is_start = allocation && allocation->start == (uintptr_t)pointer;
    if (is_start)
        tdelete(allocation, &context->svm, compare_allocations);
    pthread_mutex_unlock(&context->lock);
    if (!is_start) {
        report(context, "%p is not an SVM allocation of the context", pointer);
        return;
    }
    free(allocation);
    gpc_free(context->native, pointer);
}

static cl_int check_queue(cl_command_queue queue)
{
    TRY(object_check(queue, KIND_QUEUE));
    if (!device_has_svm(queue->device))
        return REFUSE(queue->context, CL_INVALID_OPERATION, "the queue's device has no SVM");
    return CL_SUCCESS;
}

static cl_int check_range(cl_context context, const void *pointer, size_t size)
{
    size_t room = context_svm_bytes_at(context, pointer);
    if (!pointer)
        return REFUSE(context, CL_INVALID_VALUE, "a pointer is NULL");
    if (room && size > room)
        return REFUSE(context, CL_INVALID_VALUE,
                      "%zu bytes at %p run past the end of an SVM allocation", size, pointer);
    return CL_SUCCESS;
}

struct free_job {
    cl_command_queue queue; /* referenced */
    svm_free_function function;
    void *data;
    cl_uint count;
    void *pointers[];
};

static gpc_status run_free_job(void *user)
{
    struct free_job *job = user;
    if (job->function)
        job->function(job->queue, job->count, job->pointers, job->data);
    for (cl_uint i = 0; !job->function && i < job->count; i++)
        clSVMFree(job->queue->context, job->pointers[i]);
    return GPC_OK;
}

/* This may drop the last reference to the context, which waits for the queue's commands. So it is a
 * callback, and no part of the command. */
static void end_free_job(gpc_event *event, gpc_status status, void *user)
{
    (void)event, (void)status;
    struct free_job *job = user;
    object_unref(job->queue);
    free(job);
}

cl_int clEnqueueSVMFree(cl_command_queue queue, cl_uint pointer_count, void *pointers[],
                        svm_free_function function, void *data, cl_uint count,
                        const cl_event *wait_list, cl_event *event)
{
    ENTER();
    TRY(check_queue(queue));
    if ((pointer_count == 0) != (pointers == NULL))
        return REFUSE(queue->context, CL_INVALID_VALUE,
                      "the list of pointers must be NULL exactly if its length is 0");
    struct command command;
    TRY(command_begin(&command, queue, CL_COMMAND_SVM_FREE,
                      (struct events){count, wait_list, event, false}));
    struct free_job *job = malloc(sizeof *job + pointer_count * sizeof(void *));
    if (!job)
        return command_abandon(&command, REFUSE_NO_MEMORY(queue->context));
    *job = (struct free_job){object_ref(queue), function, data, pointer_count};
    for (cl_uint i = 0; i < pointer_count; i++)
        job->pointers[i] = pointers[i];
    gpc_status status =
        gpc_enqueue_host_task(command.on, run_free_job, job, command.after, &command.native_event);
    if (status == GPC_OK)
        status = gpc_event_on_end(command.native_event, end_free_job, job);
    else
        end_free_job(NULL, status, job);
    return command_end(&command, status);
}

cl_int clEnqueueSVMMemcpy(cl_command_queue queue, cl_bool blocking, void *to, const void *from,
                          size_t size, cl_uint count, const cl_event *wait_list, cl_event *event)
{
    ENTER();
    TRY(check_queue(queue));
    TRY(check_range(queue->context, to, size));
    TRY(check_range(queue->context, from, size));
    if ((uintptr_t)to - (uintptr_t)from < size || (uintptr_t)from - (uintptr_t)to < size)
        return REFUSE(queue->context, CL_MEM_COPY_OVERLAP, "the two ranges overlap");
    struct command command;
    TRY(command_begin(&command, queue, CL_COMMAND_SVM_MEMCPY,
                      (struct events){count, wait_list, event, blocking}));
    return command_end(&command,
                       gpc_enqueue_copy(command.on, to, from, size, command.after, command.done));
}

cl_int clEnqueueSVMMemFill(cl_command_queue queue, void *to, const void *pattern,
                           size_t pattern_size, size_t size, cl_uint count,
                           const cl_event *wait_list, cl_event *event)
{
    ENTER();
    TRY(check_queue(queue));
    TRY(check_range(queue->context, to, size));
    TRY(check_pattern(queue->context, pattern, pattern_size, (uintptr_t)to, size));
    struct command command;
    TRY(command_begin(&command, queue, CL_COMMAND_SVM_MEMFILL,
                      (struct events){count, wait_list, event, false}));
    return command_end(&command, gpc_enqueue_fill(command.on, to, pattern, pattern_size, size,
                                                  command.after, command.done));
}

cl_int clEnqueueSVMMap(cl_command_queue queue, cl_bool blocking, cl_map_flags flags, void *pointer,
                       size_t size, cl_uint count, const cl_event *wait_list, cl_event *event)
{
    ENTER();
    TRY(check_queue(queue));
    TRY(check_range(queue->context, pointer, size));
    TRY(check_map_flags(queue->context, flags));
    if (size == 0)
        return REFUSE(queue->context, CL_INVALID_VALUE, "the size is 0");
    return enqueue_nothing(queue, CL_COMMAND_SVM_MAP,
                           (struct events){count, wait_list, event, blocking});
}

cl_int clEnqueueSVMUnmap(cl_command_queue queue, void *pointer, cl_uint count,
                         const cl_event *wait_list, cl_event *event)
{
    ENTER();
    TRY(check_queue(queue));
    TRY(check_range(queue->context, pointer, 0));
    return enqueue_nothing(queue, CL_COMMAND_SVM_UNMAP,
                           (struct events){count, wait_list, event, false});
}

/* Pages move when they are touched, so this only takes its place in the order. */
cl_int clEnqueueSVMMigrateMem(cl_command_queue queue, cl_uint pointer_count, const void **pointers,
                              const size_t *sizes, cl_mem_migration_flags flags, cl_uint count,
                              const cl_event *wait_list, cl_event *event)
{
    ENTER();
    TRY(check_queue(queue));
    if (pointer_count == 0 || !pointers)
        return REFUSE(queue->context, CL_INVALID_VALUE, "no pointer is given");
    TRY(check_migration_flags(queue->context, flags));
    for (cl_uint i = 0; i < pointer_count; i++)
        if (context_svm_bytes_at(queue->context, pointers[i]) < MAX(sizes ? sizes[i] : 0, 1))
            return REFUSE(queue->context, CL_INVALID_VALUE,
                          "range %u is not inside an SVM allocation", i);
    return enqueue_nothing(queue, CL_COMMAND_SVM_MIGRATE_MEM,
                           (struct events){count, wait_list, event, false});
}
