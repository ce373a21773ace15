#include "disguise.h"

#include "backends/opencl/driver.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BLOCK_LIMIT 64

static struct opencl_driver real;
static bool has_usm;

/* The live blocks, and what the one kernel of interest has last been told. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct block {
    char *base;
    size_t size;
    cl_uint type;
    cl_kernel known_to;
} blocks[BLOCK_LIMIT];
static cl_kernel indirect_kernel;

static cl_int answer(const void *value, size_t size, void *to, size_t *size_out)
{
    if (to)
        memcpy(to, value, size);
    if (size_out)
        *size_out = size;
    return CL_SUCCESS;
}

static cl_int get_device_info(cl_device_id id, cl_device_info what, size_t room, void *to,
                              size_t *size)
{
    static const char usm[] = "cl_khr_fp64 cl_intel_unified_shared_memory";
    cl_bitfield bits;
    if (what == CL_DEVICE_EXTENSIONS && has_usm)
        return answer(usm, sizeof usm, to, size);
    if (what == CL_DEVICE_TYPE)
        bits = CL_DEVICE_TYPE_GPU;
    else if (what == CL_DEVICE_SVM_CAPABILITIES)
        bits = has_usm ? 0 : CL_DEVICE_SVM_COARSE_GRAIN_BUFFER;
    else if (what == CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL ||
             what == CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL)
        bits = CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL;
    else
        return real.clGetDeviceInfo(id, what, room, to, size);
    return answer(&bits, sizeof bits, to, size);
}

static struct block *find_block(const char *pointer)
{
    for (struct block *block = blocks; block < blocks + BLOCK_LIMIT; block++) {
        if (pointer ? (uintptr_t)pointer - (uintptr_t)block->base < block->size : !block->base)
            return block;
    }
    return NULL;
}

static void *allocate(cl_context context, size_t size, cl_uint type, cl_int *code)
{
    char *base = real.clSVMAlloc(context, CL_MEM_READ_WRITE, size, 0);
    pthread_mutex_lock(&lock);
    *find_block(NULL) = (struct block){base, base ? size : 0, type, NULL};
    pthread_mutex_unlock(&lock);
    *code = base ? CL_SUCCESS : CL_OUT_OF_RESOURCES;
    return base;
}

static void *svm_alloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment)
{
    return flags == CL_MEM_READ_WRITE ? allocate(context, size, 0, &(cl_int){0}) : NULL;
}

static void svm_free(cl_context context, void *pointer)
{
    pthread_mutex_lock(&lock);
    *find_block(pointer) = (struct block){0};
    pthread_mutex_unlock(&lock);
    real.clSVMFree(context, pointer);
}

static void *host_alloc(cl_context context, const cl_mem_properties_intel *properties, size_t size,
                        cl_uint alignment, cl_int *code)
{
    return allocate(context, size, CL_MEM_TYPE_HOST_INTEL, code);
}

static void *device_alloc(cl_context context, cl_device_id id,
                          const cl_mem_properties_intel *properties, size_t size, cl_uint alignment,
                          cl_int *code)
{
    return allocate(context, size, CL_MEM_TYPE_DEVICE_INTEL, code);
}

static cl_int usm_free(cl_context context, void *pointer)
{
    svm_free(context, pointer);
    return CL_SUCCESS;
}

static cl_int usm_info(cl_context context, const void *pointer, cl_mem_info_intel what, size_t room,
                       void *to, size_t *size)
{
    pthread_mutex_lock(&lock);
    const struct block *found = find_block(pointer);
    struct block block = found ? *found : (struct block){.type = CL_MEM_TYPE_UNKNOWN_INTEL};
    pthread_mutex_unlock(&lock);
    if (what == CL_MEM_ALLOC_TYPE_INTEL)
        return answer(&block.type, sizeof block.type, to, size);
    if (what == CL_MEM_ALLOC_BASE_PTR_INTEL)
        return answer(&block.base, sizeof block.base, to, size);
    return answer(&block.size, sizeof block.size, to, size);
}

static void *find_extension(cl_platform_id platform, const char *name)
{
    const struct opencl_usm usm = {
        .clDeviceMemAllocINTEL = device_alloc,
        .clEnqueueMemFillINTEL = real.clEnqueueSVMMemFill,
        .clEnqueueMemcpyINTEL = real.clEnqueueSVMMemcpy,
        .clGetMemAllocInfoINTEL = usm_info,
        .clHostMemAllocINTEL = host_alloc,
        .clMemBlockingFreeINTEL = usm_free,
        .clSetKernelArgMemPointerINTEL = real.clSetKernelArgSVMPointer,
        .clSharedMemAllocINTEL = device_alloc,
    };
#define MATCH(function)                                                                            \
    if (strcmp(name, #function) == 0)                                                              \
        return (void *)usm.function;
    OPENCL_USM_SYMBOLS(MATCH)
    return NULL;
}

static cl_int set_exec_info(cl_kernel kernel, cl_kernel_exec_info what, size_t size,
                            const void *value)
{
    char *const *pointers = value;
    pthread_mutex_lock(&lock);
    if (what == CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL)
        indirect_kernel = kernel;
    for (size_t i = 0; what == CL_KERNEL_EXEC_INFO_SVM_PTRS && i < size / sizeof *pointers; i++)
        find_block(pointers[i])->known_to = kernel;
    pthread_mutex_unlock(&lock);
    return CL_SUCCESS;
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                     const size_t *offset, const size_t *size, const size_t *group, cl_uint waits,
                     const cl_event *after, cl_event *done)
{
    pthread_mutex_lock(&lock);
    for (const struct block *block = blocks; block < blocks + BLOCK_LIMIT; block++) {
        if (block->base && (has_usm ? indirect_kernel : block->known_to) != kernel) {
            fputs("The kernel may not reach a live block.\n", stderr);
            abort();
        }
    }
    pthread_mutex_unlock(&lock);
    return real.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, size, group, waits, after,
                                       done);
}

void disguise_driver(const char *model)
{
    if (strcmp(model, "cpu") == 0)
        return;
    real = opencl;
    has_usm = strcmp(model, "usm") == 0;
    opencl.clGetDeviceInfo = get_device_info;
    opencl.clGetExtensionFunctionAddressForPlatform = find_extension;
    opencl.clSetKernelExecInfo = set_exec_info;
    opencl.clEnqueueNDRangeKernel = launch;
    opencl.clSVMAlloc = svm_alloc;
    opencl.clSVMFree = svm_free;
}
