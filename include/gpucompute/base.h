/* Handles, statuses and the conventions that hold for the whole API.
 *
 * Unless a declaration says otherwise, a function
 *  - may be called from any thread, on objects that other threads are using;
 *  - does not wait for queued work;
 *  - copies what it is given and keeps none of the caller's pointers;
 *  - changes nothing when it fails, and sets a handle that it would have returned to NULL.
 *
 * A `create` function, and any that writes a handle through a pointer, gives the caller one
 * reference, to drop with the matching `release`. Retaining or releasing NULL does nothing. Objects
 * may be released in any order, and releasing never cancels work.
 *
 * Descriptors (`_desc`) and query results (`_info`) begin with their own size, which the macro of
 * the same name in capitals fills in. In a descriptor zero is the default of every field, a NULL
 * descriptor is all defaults, and a tail unknown to this version must be zero.
 *
 * What a macro builds, such as a descriptor or the range behind GPC_RANGE, is valid until the end
 * of the enclosing block, in C++ as in C. */
#ifndef GPUCOMPUTE_BASE_H
#define GPUCOMPUTE_BASE_H

#include <stddef.h>
#include <stdint.h>

/* The version of these headers. gpc_version() gives that of the library, which may be later. */
#define GPC_VERSION_MAJOR 1
#define GPC_VERSION_MINOR 1
#define GPC_VERSION_PATCH 0
#define GPC_VERSION_AT_LEAST(major, minor)                                                         \
    (GPC_VERSION_MAJOR > (major) || (GPC_VERSION_MAJOR == (major) && GPC_VERSION_MINOR >= (minor)))

#ifdef __cplusplus
#include <gpucompute/cxx/literal.hpp>
/* Or g++ -Wextra would warn of each field that a descriptor leaves at its default. */
#pragma GCC system_header
#define GPC_API extern "C" __attribute__((visibility("default")))
#define GPC_SIZED_(type, ...)                                                                      \
    (*gpc_address_(__extension__ type{.struct_size = sizeof(type), __VA_ARGS__}))
#else
#define GPC_API extern __attribute__((visibility("default")))
#define GPC_SIZED_(type, ...) ((type){.struct_size = sizeof(type), __VA_ARGS__})
#endif

typedef struct gpc_context gpc_context;
typedef struct gpc_device gpc_device;
typedef struct gpc_queue gpc_queue;
typedef struct gpc_event gpc_event;
typedef struct gpc_module gpc_module;
typedef struct gpc_kernel gpc_kernel;
typedef struct gpc_bundle gpc_bundle;
typedef struct gpc_buffer gpc_buffer;
typedef struct gpc_image gpc_image;
typedef struct gpc_sampler gpc_sampler;
typedef struct gpc_graph gpc_graph;

/* Every status, as X(name, value, meaning). */
#define GPC_STATUSES(X)                                                                            \
    X(GPC_OK, 0, "success")                                                                        \
    X(GPC_PENDING, 1, "the work has not ended yet")                                                \
    X(GPC_ERROR_INVALID_ARGUMENT, 2, "an argument is not valid")                                   \
    X(GPC_ERROR_INVALID_HANDLE, 3, "a handle is NULL, of another type or of another context")      \
    X(GPC_ERROR_INVALID_STATE, 4, "the object's state does not allow this")                        \
    X(GPC_ERROR_NOT_FOUND, 5, "nothing has that name or address")                                  \
    X(GPC_ERROR_LIMIT, 6, "a limit of the device or the library is exceeded")                      \
    X(GPC_ERROR_OUT_OF_HOST_MEMORY, 7, "the host is out of memory or threads")                     \
    X(GPC_ERROR_OUT_OF_DEVICE_MEMORY, 8, "the device is out of memory")                            \
    X(GPC_ERROR_UNSUPPORTED, 9, "the device or its driver cannot do this")                         \
    X(GPC_ERROR_UNAVAILABLE, 10, "a driver, compiler or device is missing")                        \
    X(GPC_ERROR_BUILD, 11, "the source does not build")                                            \
    X(GPC_ERROR_INVALID_BINARY, 12, "the binary is damaged or is for another device")              \
    X(GPC_ERROR_DEVICE_LOST, 13, "the device has failed and takes no more work")                   \
    X(GPC_ERROR_DRIVER, 14, "the driver reported an error")                                        \
    X(GPC_ERROR_CANCELLED, 15, "the application gave the work up")                                 \
    X(GPC_ERROR_DEADLOCK, 16, "the wait could never end")                                          \
    X(GPC_ERROR_FORKED, 17, "the library was in use before this process forked")                   \
    X(GPC_ERROR_IO, 18, "a file could not be read or written")                                     \
    X(GPC_ERROR_CHECK, 19, "the checking device found a bug in the program")

/* The result of a call or of a command. Later versions may add errors. */
typedef int32_t gpc_status;
enum {
#define GPC_STATUS_VALUE_(name, value, meaning) name = (value),
    GPC_STATUSES(GPC_STATUS_VALUE_)
#undef GPC_STATUS_VALUE_
};

/* Who destroys a native object that a `wrap` function is given. If the call fails, the caller. */
typedef uint32_t gpc_ownership;
enum {
    GPC_BORROWED = 0, /* the caller, once the wrapper is released and its work has ended */
    GPC_OWNED = 1,    /* the library */
};

/* The name of a status, such as "GPC_ERROR_LIMIT". The text is static. */
GPC_API const char *gpc_status_name(gpc_status status);

/* Why this thread's last failing call failed: the call, the argument or limit at fault, and the
 * driver's own error or the whole build log. Read it before the thread's next call: as with errno,
 * one that succeeds may change it too. */
GPC_API const char *gpc_last_error(void);

/* The driver's own code behind gpc_last_error(), or 0 when the error is not a driver's. */
GPC_API int64_t gpc_last_native_error(void);

/* The library's version, as "major.minor.patch". The text is static. */
GPC_API const char *gpc_version(void);

#endif
