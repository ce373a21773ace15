/* What the files of the OpenCL backend share.
 *
 * Lock order: a device's residency, a kernel, a stream. */
#ifndef BACKENDS_OPENCL_OPENCL_H
#define BACKENDS_OPENCL_OPENCL_H

#include "backends/opencl/driver.h"
#include "backends/opencl/slots.h"
#include "base/list.h"
#include "base/type_questions.h"

#include <pthread.h>
#include <stdatomic.h>

/* In one launch. OpenCL has no such limit, but drivers number their groups with 32 bits. */
#define OPENCL_MAX_GROUPS INT32_MAX

#define OPENCL_MAX_PATTERN 128

/* How a device gets memory that pointers can name. */
enum memory_model {
    MEMORY_NONE,
    MEMORY_CPU, /* SVM on a CPU, whose kernels can use any address of the process */
    MEMORY_USM, /* cl_intel_unified_shared_memory */
    MEMORY_SVM, /* SVM, of which a kernel reaches only the blocks that it is told of */
};

/* The live blocks of a MEMORY_SVM device. A launch names them all, so none may go while one runs.
 * Launches hold `lock` for reading, and whatever changes the rest holds it for writing. */
struct residency {
    pthread_rwlock_t lock;
    void **blocks;
    size_t count;
    uint64_t generation; /* changes with `blocks` */
    struct list streams;
};

struct native_device {
    cl_platform_id platform;
    cl_device_id id;
    cl_context context;
    bool adopted; /* the reference to `context` was the application's */
    struct device_description description;
    enum memory_model memory;
    bool runs_host_code; /* a MEMORY_CPU device that takes C functions as commands */
    struct opencl_usm usm;
    struct residency residency;
    _Atomic int64_t clock_offset; /* from the driver's profiling clock to clock_now() */
};

struct native_stream {
    struct native_device *device;
    cl_command_queue queue;
    struct list link;        /* in the device's residency */
    atomic_bool shared;      /* the application may add work that `added` does not count */
    _Atomic uint64_t added;  /* how many operations are on the queue */
    _Atomic uint64_t ended;  /* how many of them are known to have ended */
    pthread_mutex_t lock;    /* guards the two below */
    cl_event witness;        /* NULL, or the marker of the latest query */
    uint64_t witness_covers; /* how many operations have ended when it has */
};

struct native_fence {
    struct native_device *device;
    bool timed;
    cl_event event; /* of the latest signal */
    cl_event start; /* NULL, or where the operation began if `event` is only its end */
    uint64_t before_ns, after_ns; /* if timed: between these, `event` was enqueued */
};

struct native_kernel {
    cl_kernel kernel;
    const struct signature *signature;
    uint32_t arg_count;
    uint32_t max_group_size;
    uint64_t generation; /* of the residency that `kernel` has been told of; under its lock */
};

/* Constant once loaded. */
struct native_module {
    cl_program program;
    struct type_questions typedefs;
};

/* A native image or sampler is the driver's cl_mem or cl_sampler itself. */

/* An operation on a stream: `TRY(opencl_submitted(stream, signal, &operation, CL_CALL(...)))`,
 * where the call is given `operation.event` as its last argument. */
struct operation {
    cl_event *event; /* NULL unless a fence wants one */
    cl_event result;
    uint64_t began_ns;
};
void opencl_begin(struct operation *operation, const struct native_fence *signal);
gpc_status opencl_submitted(struct native_stream *stream, struct native_fence *signal,
                            const struct operation *operation, gpc_status status);

/* As opencl_check(), for a call that reports on work: a failure is the loss of the device. */
gpc_status opencl_check_work(const char *function, cl_int code);
/* GPC_PENDING, GPC_OK, or the loss of the device. */
gpc_status opencl_event_status(cl_event event);
void opencl_fence_set(struct native_fence *fence, const struct operation *operation);
void opencl_release_event(cl_event event);
gpc_status opencl_calibrate_clock(struct native_device *device, cl_command_queue queue);

/* Refuses a handle of the application's, a `type`, whose context is not the device's. */
gpc_status opencl_check_context(const struct native_device *device, cl_context context,
                                const char *type);

/* Adds the parameters to a signature that has none, if the driver describes them. */
gpc_status opencl_read_params(cl_kernel kernel, struct signature *signature);
/* Sets the type of a parameter's data, and from it the kind and size of a value. */
void opencl_param_set_data(struct param *param, struct data_type data);

/* Finds out the module's `types` from the source that it was built of, and gives them to a kernel.
 */
gpc_status opencl_typedefs_read(struct native_device *device, struct native_module *module,
                                const struct module_input *input);
void opencl_typedefs_apply(const struct native_module *module, struct signature *signature);

enum memory_model opencl_memory_model(cl_device_id id);
bool opencl_is_pocl(cl_device_id id);
bool opencl_has_extension(cl_device_id id, const char *name);
/* A number or bit field of up to 64 bits; 0 if the driver does not know it. */
uint64_t opencl_device_number(cl_device_id id, cl_device_info what);
void opencl_describe(cl_device_id id, struct device_description *description);
/* Makes the text for gpc_device_info, which the core frees with the device. */
gpc_status opencl_list_extensions(cl_device_id id, const char **extensions);

#endif
