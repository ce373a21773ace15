/* The module, its handles and its errors. */
#include "native.h"

PyTypeObject *handle_type, *kernel_type, *queue_type, *array_type, *usage_type, *history_type;
PyObject *open_user_events;
static PyObject *event_class, *make_error;

PyObject *raise_status(gpc_status status)
{
    PyObject *error = PyObject_CallFunction(make_error, "syL", gpc_status_name(status),
                                            gpc_last_error(), (long long)gpc_last_native_error());
    if (error)
        PyErr_SetObject((PyObject *)Py_TYPE(error), error);
    Py_XDECREF(error);
    return NULL;
}

PyObject *result_of(gpc_status status)
{
    return status == GPC_OK ? Py_NewRef(Py_None) : raise_status(status);
}

static void release(enum handle_kind kind, void *pointer)
{
    switch (kind) {
    case HANDLE_CONTEXT:
        gpc_context_release(pointer);
        break;
    case HANDLE_DEVICE:
        gpc_context_release(gpc_device_context(pointer));
        break;
    case HANDLE_QUEUE:
        gpc_queue_release(pointer);
        break;
    case HANDLE_EVENT:
        gpc_event_release(pointer);
        break;
    case HANDLE_MODULE:
        gpc_module_release(pointer);
        break;
    case HANDLE_KERNEL:
        gpc_kernel_release(pointer);
        break;
    case HANDLE_BUFFER:
        gpc_buffer_release(pointer);
        break;
    case HANDLE_IMAGE:
        gpc_image_release(pointer);
        break;
    case HANDLE_SAMPLER:
        gpc_sampler_release(pointer);
        break;
    case HANDLE_GRAPH:
        gpc_graph_release(pointer);
        break;
    default:
        break;
    }
}

/* Any release may be the one that ends a context, which waits for its work. */
void handle_dealloc(PyObject *self)
{
    struct handle *handle = (struct handle *)self;
    PyThreadState *thread = PyEval_SaveThread();
    release(handle->kind, handle->pointer);
    PyEval_RestoreThread(thread);
    Py_XDECREF(handle->lender);

    PyTypeObject *type = Py_TYPE(self);
    ((freefunc)PyType_GetSlot(type, Py_tp_free))(self);
    Py_DECREF(type);
}

static PyObject *get_address(PyObject *self, void *unused)
{
    return PyLong_FromVoidPtr(((struct handle *)self)->pointer);
}

PyType_Spec handle_spec = {
    .name = "gpucompute._native.Handle",
    .basicsize = sizeof(struct handle),
    .flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE,
    .slots =
        (PyType_Slot[]){
            {Py_tp_dealloc, handle_dealloc},
            {Py_tp_getset, (PyGetSetDef[]){{.name = "_address", .get = get_address}, {0}}},
            {0},
        },
};

PyObject *handle_fill(struct handle *handle, enum handle_kind kind, gpc_status status,
                      void *pointer)
{
    if (status == GPC_OK) {
        handle->kind = kind;
        handle->pointer = pointer;
    }
    return result_of(status);
}

static int refuse(PyObject *object, const char *expected)
{
    PyObject *name = PyType_GetName(Py_TYPE(object));
    if (name)
        PyErr_Format(PyExc_TypeError, "expected %s, and got %U", expected, name);
    Py_XDECREF(name);
    return 0;
}

int to_empty(PyObject *object, void *handle)
{
    if (!PyObject_TypeCheck(object, handle_type) || ((struct handle *)object)->kind != HANDLE_EMPTY)
        return refuse(object, "an object that has not been initialised yet");
    *(PyObject **)handle = object;
    return 1;
}

int to_handle(PyObject *object, enum handle_kind kind, const char *expected, void *pointer)
{
    if (!PyObject_TypeCheck(object, handle_type) || ((struct handle *)object)->kind != kind)
        return refuse(object, expected);
    *(void **)pointer = ((struct handle *)object)->pointer;
    return 1;
}

int to_address(PyObject *object, void *pointer)
{
    *(void **)pointer = PyLong_AsVoidPtr(object);
    return !PyErr_Occurred();
}

int to_size(PyObject *object, void *size)
{
    PyObject *number = PyNumber_Index(object);
    if (number)
        *(size_t *)size = PyLong_AsSize_t(number);
    Py_XDECREF(number);
    return !PyErr_Occurred();
}

int to_u32(PyObject *object, void *number)
{
    size_t size = 0;
    if (!to_size(object, &size))
        return 0;
    *(uint32_t *)number = (uint32_t)size;
    if (size > UINT32_MAX)
        PyErr_Format(PyExc_OverflowError, "%zu does not fit 32 bits", size);
    return size <= UINT32_MAX;
}

/* None is most likely what a launch returned, and ignoring it would lose the order. */
static bool is_not_none(PyObject *awaited)
{
    if (awaited == Py_None)
        PyErr_SetString(PyExc_TypeError,
                        "cannot wait for None; a launch gives an Event only with event=True");
    return awaited != Py_None;
}

static void order_clear(struct order *order)
{
    PyMem_Free((void *)order->after.events);
    Py_CLEAR(order->events);
}

int to_order(PyObject *object, void *result)
{
    struct order *order = result;
    if (!object) {
        order_clear(order);
        return 0;
    }
    if (!is_not_none(object))
        return 0;
    order->events = PyObject_TypeCheck(object, handle_type) ? PyTuple_Pack(1, object)
                                                            : PySequence_Tuple(object);
    if (!order->events)
        return 0;
    size_t count = (size_t)PyTuple_Size(order->events);
    gpc_event **events = count ? PyMem_Calloc(count, sizeof *events) : NULL;
    order->after = (gpc_wait_list){events, count};
    bool valid = events || !count || raise_no_memory();
    for (size_t i = 0; valid && i < count; i++) {
        PyObject *event = PyTuple_GetItem(order->events, (Py_ssize_t)i);
        valid = is_not_none(event) && to_event(event, &events[i]);
    }
    if (!valid)
        order_clear(order);
    return valid ? Py_CLEANUP_SUPPORTED : 0;
}

PyObject *order_end(struct order *order, gpc_status status)
{
    PyObject *event = status == GPC_OK ? PyType_GenericAlloc((PyTypeObject *)event_class, 0)
                                       : raise_status(status);
    order_clear(order);
    if (event) {
        ((struct handle *)event)->kind = HANDLE_EVENT;
        ((struct handle *)event)->pointer = order->done;
    } else {
        gpc_event_release(order->done);
    }
    return event;
}

static PyObject *introduce(PyObject *module, PyObject *args)
{
    if (!PyArg_ParseTuple(args, "O!OO!", &PyType_Type, &event_class, &make_error, &PySet_Type,
                          &open_user_events))
        return NULL;
    Py_INCREF(event_class);
    Py_INCREF(make_error);
    Py_INCREF(open_user_events);
    Py_RETURN_NONE;
}

static PyObject *leak(PyObject *module, PyObject *args)
{
    Py_INCREF(args);
    Py_RETURN_NONE;
}

static bool add_type(PyObject *module, PyType_Spec *spec, PyTypeObject **type)
{
    *type = (PyTypeObject *)PyType_FromSpecWithBases(spec, (PyObject *)handle_type);
    return *type && PyModule_AddType(module, *type) == 0;
}

PyMODINIT_FUNC PyInit__native(void);
PyMODINIT_FUNC PyInit__native(void)
{
    static PyMethodDef functions[] = {FUNCTION(introduce), FUNCTION(leak), {0}};
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "gpucompute._native",
                                     .m_size = -1, .m_methods = functions};
    PyMethodDef *const others[] = {algorithm_functions, argument_functions, array_functions,
                                   command_functions,   dlpack_functions,   launch_functions,
                                   module_functions,    notice_functions,   object_functions,
                                   usage_functions};
    PyObject *module = PyModule_Create(&definition);
    bool made = module && add_type(module, &handle_spec, &handle_type) &&
                add_type(module, &kernel_spec, &kernel_type) &&
                add_type(module, &queue_spec, &queue_type) &&
                add_type(module, &usage_spec, &usage_type) &&
                add_type(module, &history_spec, &history_type) &&
                add_type(module, &array_spec, &array_type) &&
                PyModule_AddStringConstant(module, "version", gpc_version()) == 0;
    for (size_t i = 0; made && i < sizeof others / sizeof others[0]; i++)
        made = PyModule_AddFunctions(module, others[i]) == 0;
    if (!made)
        Py_CLEAR(module);
    return module;
}
