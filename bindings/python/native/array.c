/* Memory, and the buffer protocol over it. */
#include "native.h"

#include <string.h>
#include <structmember.h>

static int traverse(PyObject *self, visitproc visit, void *arg)
{
    Py_VISIT(Py_TYPE(self));
    Py_VISIT((PyObject *)((struct array *)self)->usage);
    Py_VISIT(((struct array *)self)->refusal);
    return 0;
}

/* The library keeps the memory from reuse until the commands that were enqueued have ended. */
static void dealloc(PyObject *self)
{
    struct array *array = (struct array *)self;
    PyObject_GC_UnTrack(self);
    Py_XDECREF((PyObject *)array->usage);
    Py_CLEAR(array->refusal);
    if (array->context) {
        gpc_free(array->context, array->handle.pointer);
        array->handle.kind = HANDLE_CONTEXT;
        array->handle.pointer = array->context;
    }
    handle_dealloc(self);
}

/* What a Py_buffer points to. */
struct layout {
    Py_ssize_t shape[PyBUF_MAX_NDIM], strides[PyBUF_MAX_NDIM];
    char format[8];
};

static bool describe(PyObject *self, PyObject *description, Py_buffer *view, struct layout *layout)
{
    const char *format;
    PyObject *shape;
    if (!PyArg_ParseTuple(description, "snO!p", &format, &view->itemsize, &PyTuple_Type, &shape,
                          &view->readonly))
        return false;
    view->ndim = (int)PyTuple_Size(shape);
    if (view->ndim > PyBUF_MAX_NDIM) {
        PyErr_SetString(PyExc_BufferError, "the array has too many dimensions");
        return false;
    }
    strncpy(layout->format, format, sizeof layout->format - 1);
    view->buf = ((struct handle *)self)->pointer;
    view->buf = view->buf ? view->buf : layout; /* an empty array has no address */
    view->len = view->itemsize;
    for (int i = view->ndim - 1; i >= 0; i--) {
        layout->strides[i] = view->len;
        layout->shape[i] = PyLong_AsSsize_t(PyTuple_GetItem(shape, i));
        view->len *= layout->shape[i];
    }
    view->shape = layout->shape;
    view->strides = layout->strides;
    return !PyErr_Occurred();
}

/* NumPy discards the exception, even KeyboardInterrupt, and calls Array.__array__() next. That
 * meets a BufferError again by itself, and finds any other here. */
static void keep_refusal(struct array *array)
{
    Py_CLEAR(array->refusal);
    if (!PyErr_Occurred() || PyErr_ExceptionMatches(PyExc_BufferError))
        return;
    PyObject *type, *error, *traceback;
    PyErr_Fetch(&type, &error, &traceback);
    PyErr_NormalizeException(&type, &error, &traceback);
    array->refusal = Py_XNewRef(error);
    PyErr_Restore(type, error, traceback);
}

static int get_buffer(PyObject *self, Py_buffer *view, int flags)
{
    struct layout *layout = PyMem_Calloc(1, sizeof *layout);
    *view = (Py_buffer){.internal = layout};
    if (!layout) {
        PyErr_NoMemory();
        return -1;
    }
    PyObject *description = PyObject_CallMethod(self, "_lend", NULL);
    keep_refusal((struct array *)self);
    bool valid = description && describe(self, description, view, layout);
    Py_XDECREF(description);
    bool wants_columns = (flags & PyBUF_F_CONTIGUOUS) == PyBUF_F_CONTIGUOUS;
    if (valid && (((flags & PyBUF_WRITABLE) && view->readonly) ||
                  (wants_columns && !PyBuffer_IsContiguous(view, 'F')))) {
        PyErr_SetString(PyExc_BufferError, "the array is read-only, or is not in column order");
        valid = false;
    }
    if (!valid) {
        PyMem_Free(layout);
        return -1;
    }
    view->obj = Py_NewRef(self);
    view->format = flags & PyBUF_FORMAT ? layout->format : NULL;
    view->strides = (flags & PyBUF_STRIDES) == PyBUF_STRIDES ? view->strides : NULL;
    view->shape = flags & PyBUF_ND ? view->shape : NULL;
    view->ndim = flags & PyBUF_ND ? view->ndim : 1;
    return 0;
}

static void release_buffer(PyObject *self, Py_buffer *view)
{
    PyMem_Free(view->internal);
}

PyType_Spec array_spec = {
    .name = "gpucompute._native.Array",
    .basicsize = sizeof(struct array),
    .flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_HAVE_GC,
    .slots =
        (PyType_Slot[]){
            {Py_tp_dealloc, dealloc},
            {Py_tp_traverse, traverse},
            {Py_tp_members,
             (PyMemberDef[]){
                 {"_refusal", T_OBJECT, offsetof(struct array, refusal), 0, NULL},
                 {0},
             }},
            {Py_bf_getbuffer, get_buffer},
            {Py_bf_releasebuffer, release_buffer},
            {0},
        },
};

static int to_empty_array(PyObject *object, void *array)
{
    if (PyObject_TypeCheck(object, array_type))
        return to_empty(object, array);
    PyErr_SetString(PyExc_TypeError, "expected an array");
    return 0;
}

/* Parses what both kinds of array start with: themselves, their usage, their element with
 * its record's size, and their device. */
#define PARSE_ARRAY(format, ...)                                                                   \
    PyArg_ParseTuple(args, "O&O!(II)O&" format, to_empty_array, &self, usage_type, &usage,         \
                     &element[0], &element[1], to_device, &device, __VA_ARGS__)

static PyObject *fill(struct array *self, PyObject *usage, const uint32_t element[2],
                      gpc_device *device, void *address)
{
    self->usage = (struct usage *)Py_NewRef(usage);
    self->element = element[0];
    self->record_size = element[1];
    self->device = device;
    return handle_fill(&self->handle, HANDLE_ARRAY, GPC_OK, address);
}

static PyObject *array_alloc(PyObject *module, PyObject *args)
{
    struct array *self;
    PyObject *usage;
    uint32_t element[2];
    gpc_device *device;
    gpc_memory_kind kind;
    size_t size;
    void *made;
    if (!PARSE_ARRAY("IO&", &kind, to_size, &size))
        return NULL;
    gpc_status status = UNLOCKED(gpc_alloc(device, kind, size, &made));
    if (status != GPC_OK)
        return raise_status(status);
    self->context = gpc_device_context(device);
    gpc_context_retain(self->context);
    return fill(self, usage, element, device, made);
}

static PyObject *array_view(PyObject *module, PyObject *args)
{
    struct array *self;
    PyObject *usage;
    uint32_t element[2];
    gpc_device *device;
    void *address;
    if (!PARSE_ARRAY("O&", to_address, &address))
        return NULL;
    return fill(self, usage, element, device, address);
}

static PyObject *memory_address(PyObject *module, PyObject *args)
{
    Py_buffer view;
    if (!PyArg_ParseTuple(args, "y*", &view))
        return NULL;
    PyObject *address = PyLong_FromVoidPtr(view.buf);
    PyBuffer_Release(&view);
    return address;
}

static PyObject *pointer_is_known(PyObject *module, PyObject *args)
{
    gpc_context *context;
    void *address;
    if (!PyArg_ParseTuple(args, "O&O&", to_context, &context, to_address, &address))
        return NULL;
    return PyBool_FromLong(gpc_pointer_query(context, address, &GPC_POINTER_INFO()) == GPC_OK);
}

PyMethodDef array_functions[] = {
    FUNCTION(array_alloc),
    FUNCTION(array_view),
    FUNCTION(memory_address),
    FUNCTION(pointer_is_known),
    {0},
};
