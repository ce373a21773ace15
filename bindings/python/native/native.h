/* gpucompute._native: the calls of the C API, one for one, for the Python classes to build on. Only
 * a launch does more here, because it has to be quick. */
#ifndef PYTHON_NATIVE_H
#define PYTHON_NATIVE_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <gpucompute/gpucompute.h>
#include <stdbool.h>

enum handle_kind {
    HANDLE_EMPTY,
    HANDLE_ARRAY, /* `pointer` is memory */
    HANDLE_LOCAL, /* `pointer` is a size */
    HANDLE_CONTEXT,
    HANDLE_DEVICE, /* holds a reference to its context */
    HANDLE_QUEUE,
    HANDLE_EVENT,
    HANDLE_MODULE,
    HANDLE_KERNEL,
    HANDLE_BUFFER,
    HANDLE_IMAGE,
    HANDLE_SAMPLER,
    HANDLE_GRAPH,
};

/* The base of every class. It is filled in once, and releases `pointer` when it dies. */
struct handle {
    PyObject_HEAD enum handle_kind kind;
    void *pointer;
    PyObject *lender; /* of what `pointer` borrows, if anything; dropped after the release */
};

/* What a Python value becomes for one parameter. */
struct rule {
    gpc_param_kind kind;
    uint32_t size;
    int sign;             /* -1 signed, 1 unsigned, 0 not known */
    uint32_t elements;    /* a bit for each kind of array that it takes, as in gpucompute._dtype */
    uint32_t record_size; /* of the struct that it points to, or 0 */
};

/* gpucompute._usage describes these two. */
struct usage {
    struct handle handle;
    PyObject *uses; /* a dict */
    Py_ssize_t prune_at;
    bool is_shared;         /* commands on it have to keep order with another library */
    bool is_visible;        /* false for a module's variables until the program has asked for one */
    PyObject *last_default; /* the history of the default queue that last used it, or NULL */
};

struct history {
    struct handle handle;
    PyObject *open_use;
    bool has_launches;
    bool is_default;
};

struct kernel {
    struct handle handle;
    struct usage *usage; /* of its module's variables */
    struct rule *rules;
    Py_ssize_t rule_count;
};

struct queue {
    struct handle handle;
    gpc_device *device;
    struct history *history;
    bool is_recording;
};

struct array {
    struct handle handle;
    gpc_context *context; /* a reference, if the array is to free its memory */
    gpc_device *device;   /* only compared */
    struct usage *usage;
    uint32_t element;     /* 0 if only gpucompute._arguments can tell which parameters it suits */
    uint32_t record_size; /* 0 unless the element is a record */
    PyObject *refusal;    /* the exception with which the buffer protocol last failed, or NULL */
};

extern PyTypeObject *handle_type, *kernel_type, *queue_type, *array_type, *usage_type,
    *history_type;
extern PyType_Spec handle_spec, kernel_spec, queue_spec, array_spec, usage_spec, history_spec;
extern PyMethodDef algorithm_functions[], argument_functions[], array_functions[],
    command_functions[], dlpack_functions[], launch_functions[], module_functions[],
    notice_functions[], object_functions[], usage_functions[];

/* The set that gpucompute._event keeps of the user events that have not ended. */
extern PyObject *open_user_events;

/* Whether a launch on that queue can do without gpucompute._ordering. */
bool usage_needs_no_order(const struct usage *usage, const struct history *history);
/* Notes that a launch which was just enqueued uses the memory. It runs no Python code. */
bool usage_add_launch(struct usage *usage, struct history *history);
/* Forgets ended uses if there have come to be many. */
bool usage_prune(struct usage *usage);

#define FUNCTION(name)                                                                             \
    {                                                                                              \
#name, name, METH_VARARGS, NULL                                                            \
    }

/* Raises the exception for a failed call, and gives NULL. */
PyObject *raise_status(gpc_status status);

static inline bool raise_no_memory(void)
{
    PyErr_NoMemory();
    return false;
}

/* None, or the exception. */
PyObject *result_of(gpc_status status);

/* Makes the call without the GIL. */
#define UNLOCKED(call)                                                                             \
    __extension__({                                                                                \
        PyThreadState *thread_ = PyEval_SaveThread();                                              \
        gpc_status status_ = (call);                                                               \
        PyEval_RestoreThread(thread_);                                                             \
        status_;                                                                                   \
    })

/* Converters for "O&". `to_empty` gives a struct handle that is not filled in yet. */
int to_empty(PyObject *object, void *handle);
int to_address(PyObject *object, void *pointer);
int to_size(PyObject *object, void *size);
int to_u32(PyObject *object, void *number);

/* A Buffer or an address, as a gpc_pitched. */
int to_place(PyObject *object, void *pitched);

/* The converters that give the library's object behind a handle of one kind. */
int to_handle(PyObject *object, enum handle_kind kind, const char *expected, void *pointer);
#define HANDLE_CONVERTER(name, kind, expected)                                                     \
    static inline int name(PyObject *object, void *pointer)                                        \
    {                                                                                              \
        return to_handle(object, kind, expected, pointer);                                         \
    }
HANDLE_CONVERTER(to_context, HANDLE_CONTEXT, "a Context")
HANDLE_CONVERTER(to_device, HANDLE_DEVICE, "a Device")
HANDLE_CONVERTER(to_queue, HANDLE_QUEUE, "a Queue")
HANDLE_CONVERTER(to_event, HANDLE_EVENT, "an Event")
HANDLE_CONVERTER(to_module, HANDLE_MODULE, "a Module")
HANDLE_CONVERTER(to_kernel, HANDLE_KERNEL, "a Kernel")
HANDLE_CONVERTER(to_buffer, HANDLE_BUFFER, "a Buffer")
HANDLE_CONVERTER(to_image, HANDLE_IMAGE, "an Image")
HANDLE_CONVERTER(to_graph, HANDLE_GRAPH, "a Graph")

/* Makes a `create` call without the GIL, and fills `handle` in with `made` or raises. */
#define FILL(handle, kind, call, made)                                                             \
    __extension__({                                                                                \
        gpc_status created_ = UNLOCKED(call);                                                      \
        handle_fill(handle, kind, created_, made);                                                 \
    })
PyObject *handle_fill(struct handle *handle, enum handle_kind kind, gpc_status status,
                      void *pointer);
void handle_dealloc(PyObject *self);

union slot {
    uint64_t integer; /* a narrower one is its first bytes */
    float single;
    double real;
};

/* Points `arg` at the value, which may be put in `slot`; or gives false, and raises nothing. An
 * object that is `checked` has come through gpucompute._arguments. */
bool argument_convert(PyObject *object, const struct rule *rule, bool checked, union slot *slot,
                      gpc_arg *arg);

/* The last two arguments of a command. Starts zeroed. */
struct order {
    gpc_wait_list after;
    PyObject *events; /* keeps them alive while the GIL is released */
    gpc_event *done;
};

/* A converter for an Event or an iterable of them. Unless parsing fails, end with order_end(). */
int to_order(PyObject *object, void *result);

/* The command's Event, or the exception. */
PyObject *order_end(struct order *order, gpc_status status);

#endif
