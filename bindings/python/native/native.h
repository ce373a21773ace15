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
    int sign;    /* -1 signed, 1 unsigned, 0 not known */
    int element; /* of the arrays that it takes, as gpucompute._dtype numbers them; 0 for any */
};

struct kernel {
    struct handle handle;
    struct rule *rules;
    Py_ssize_t rule_count;
};

struct queue {
    struct handle handle;
    bool is_recording;
};

struct array {
    struct handle handle;
    gpc_context *context; /* a reference, if the array is to free its memory */
    PyObject *uses;       /* a dict: each queue that has used the memory, and its event or None */
    int element;
    bool is_foreign; /* nothing but Python keeps its memory from being freed */
};

extern PyTypeObject *handle_type, *kernel_type, *array_type;
extern PyType_Spec handle_spec, kernel_spec, queue_spec, array_spec;
extern PyMethodDef argument_functions[], array_functions[], command_functions[], dlpack_functions[],
    launch_functions[], module_functions[], object_functions[];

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
