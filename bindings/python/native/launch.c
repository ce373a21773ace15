/* Launches. */
#include "native.h"

#include <structmember.h>

#define INLINE_ARGUMENTS 32

struct call {
    struct kernel *kernel;
    gpc_range range;
    gpc_arg_list list;
    gpc_arg *args, inline_args[INLINE_ARGUMENTS];
    union slot *slots, inline_slots[INLINE_ARGUMENTS];
};

/* A number, or a sequence of one to three. Gives how many, or 0 after raising. */
static uint32_t parse_sizes(PyObject *object, const char *name, uint32_t expected, uint64_t *sizes)
{
    bool is_single = PyLong_CheckExact(object) || !PySequence_Check(object);
    Py_ssize_t count = is_single ? 1 : PySequence_Size(object);
    if (count < 1 || count > 3 || (expected && count != expected)) {
        PyErr_Format(PyExc_ValueError, "%s is %R, and must have %s", name, object,
                     expected ? "as many dimensions as the size" : "one to three dimensions");
        return 0;
    }
    for (Py_ssize_t i = 0; i < count; i++) {
        PyObject *item = is_single ? Py_NewRef(object) : PySequence_GetItem(object, i);
        bool valid = item && to_size(item, &sizes[i]);
        Py_XDECREF(item);
        if (!valid)
            return 0;
    }
    return (uint32_t)count;
}

static bool parse_group(PyObject *object, const char *name, uint32_t dimensions, uint32_t *group)
{
    uint64_t sizes[3] = {0};
    if (object != Py_None && !parse_sizes(object, name, dimensions, sizes))
        return false;
    for (size_t i = 0; i < 3; i++)
        group[i] = sizes[i] < UINT32_MAX ? (uint32_t)sizes[i] : UINT32_MAX;
    return true;
}

/* The call is to be ended after a failure too. */
static bool call_begin(struct call *call, PyObject *kernel, PyObject *size, PyObject *group,
                       Py_ssize_t count)
{
    bool fits = count <= INLINE_ARGUMENTS;
    call->args = fits ? call->inline_args : PyMem_Calloc(count, sizeof *call->args);
    call->slots = fits ? call->inline_slots : PyMem_Calloc(count, sizeof *call->slots);
    call->list = (gpc_arg_list){call->args, (size_t)count};
    call->kernel = (struct kernel *)kernel;
    if (!call->args || !call->slots)
        return raise_no_memory();
    if (!PyObject_TypeCheck(kernel, kernel_type)) {
        PyErr_Format(PyExc_TypeError, "expected a Kernel, and got %R", (PyObject *)Py_TYPE(kernel));
        return false;
    }
    gpc_range *range = &call->range;
    *range = (gpc_range){0};
    range->dimensions = parse_sizes(size, "size", 0, range->size);
    return range->dimensions && parse_group(group, "group", range->dimensions, range->group);
}

static bool call_set(struct call *call, size_t index, PyObject *value, bool checked)
{
    static const struct rule unknown = {.elements = UINT32_MAX};
    const struct kernel *kernel = call->kernel;
    return argument_convert(value,
                            index < (size_t)kernel->rule_count ? &kernel->rules[index] : &unknown,
                            checked, &call->slots[index], &call->args[index]);
}

static PyObject *call_end(struct call *call, PyObject *result)
{
    if (call->args != call->inline_args) {
        PyMem_Free(call->args);
        PyMem_Free(call->slots);
    }
    return result;
}

/* Parses (kernel, size, group, offset, cluster, cooperative, values), of which the last have been
 * through gpucompute._arguments. The call is to be ended after a failure too. */
static bool call_parse(struct call *call, PyObject *tuple)
{
    PyObject *kernel, *size, *group, *offset, *cluster, *values;
    int cooperative;
    call->args = call->inline_args;
    if (!PyArg_ParseTuple(tuple, "OOOOOpO!", &kernel, &size, &group, &offset, &cluster,
                          &cooperative, &PyTuple_Type, &values) ||
        !call_begin(call, kernel, size, group, PyTuple_Size(values)))
        return false;

    gpc_range *range = &call->range;
    range->flags = cooperative ? GPC_RANGE_COOPERATIVE : 0;
    if (!parse_group(cluster, "cluster", range->dimensions, range->cluster) ||
        (offset != Py_None && !parse_sizes(offset, "offset", range->dimensions, range->offset)))
        return false;
    for (size_t i = 0; i < call->list.count; i++) {
        if (!call_set(call, i, PyTuple_GetItem(values, i), true)) {
            PyErr_Format(PyExc_TypeError, "argument %zu cannot be passed to a kernel", i);
            return false;
        }
    }
    return true;
}

static PyObject *enqueue_launch(PyObject *module, PyObject *args)
{
    gpc_queue *queue;
    PyObject *after, *tuple;
    struct call call;
    struct order order = {0};
    if (!PyArg_ParseTuple(args, "O&OO", to_queue, &queue, &after, &tuple))
        return NULL;
    if (!call_parse(&call, tuple) || !to_order(after, &order))
        return call_end(&call, NULL);
    gpc_status status = UNLOCKED(gpc_enqueue_launch(queue, call.kernel->handle.pointer, &call.range,
                                                    &call.list, &order.after, &order.done));
    return call_end(&call, order_end(&order, status));
}

static PyObject *graph_update_launch(PyObject *module, PyObject *args)
{
    gpc_graph *graph;
    gpc_event *recorded;
    PyObject *tuple;
    struct call call;
    if (!PyArg_ParseTuple(args, "O&O&O", to_graph, &graph, to_event, &recorded, &tuple))
        return NULL;
    if (!call_parse(&call, tuple))
        return call_end(&call, NULL);
    gpc_status status = UNLOCKED(gpc_graph_update_launch(graph, recorded, &call.range, &call.list));
    return call_end(&call, result_of(status));
}

/* The array that an argument was made from, or NULL. */
static struct array *array_at(const struct call *call, PyObject *const *values, size_t index)
{
    bool is_array = call->args[index].kind == GPC_ARG_POINTER && values[index] != Py_None;
    return is_array ? (struct array *)values[index] : NULL;
}

/* Pruning runs Python, which a signal may interrupt, so it comes after every use is noted. */
static bool note_uses(struct history *history, const struct call *call, PyObject *const *values)
{
    bool valid = usage_add_launch(call->kernel->usage, history);
    for (size_t i = 0; valid && i < call->list.count; i++)
        valid = !array_at(call, values, i) ||
                usage_add_launch(array_at(call, values, i)->usage, history);
    for (size_t i = 0; valid && i < call->list.count; i++)
        valid = !array_at(call, values, i) || usage_prune(array_at(call, values, i)->usage);
    return valid && usage_prune(call->kernel->usage);
}

/* Gives NULL with no exception if one of the values is not among the commonest. */
static PyObject *launch_quickly(struct queue *queue, struct call *call, PyObject *const *values)
{
    const struct usage *variables = call->kernel->usage;
    const struct history *history = queue->history;
    if (!variables || !history || !history->open_use || !usage_needs_no_order(variables, history))
        return NULL;
    for (size_t i = 0; i < call->list.count; i++) {
        if (!call_set(call, i, values[i], false))
            return NULL;
        const struct array *array = array_at(call, values, i);
        if (array &&
            (array->device != queue->device || !usage_needs_no_order(array->usage, history)))
            return NULL;
    }
    gpc_status status =
        UNLOCKED(gpc_enqueue_launch(queue->handle.pointer, call->kernel->handle.pointer,
                                    &call->range, &call->list, NULL, NULL));
    return status != GPC_OK || note_uses(queue->history, call, values) ? result_of(status) : NULL;
}

static PyObject *launch_in_python(PyObject *self, PyObject *const *given, Py_ssize_t count,
                                  PyObject *names)
{
    PyObject *method = PyObject_GetAttrString(self, "_launch");
    PyObject *args = method ? PyTuple_New(count) : NULL, *keywords = args ? PyDict_New() : NULL;
    bool ready = keywords != NULL;
    for (Py_ssize_t i = 0; ready && i < count; i++)
        PyTuple_SetItem(args, i, Py_NewRef(given[i]));
    for (Py_ssize_t i = 0; ready && names && i < PyTuple_Size(names); i++)
        ready = PyDict_SetItem(keywords, PyTuple_GetItem(names, i), given[count + i]) == 0;
    PyObject *result = ready ? PyObject_Call(method, args, keywords) : NULL;
    Py_XDECREF(method);
    Py_XDECREF(args);
    Py_XDECREF(keywords);
    return result;
}

static bool is_only_group(PyObject *names)
{
    return PyTuple_Size(names) == 1 &&
           PyUnicode_CompareWithASCIIString(PyTuple_GetItem(names, 0), "group") == 0;
}

/* The usual launch runs no Python and makes no event. Queue._launch() takes every other. */
static PyObject *launch(PyObject *self, PyObject *const *given, Py_ssize_t count, PyObject *names)
{
    PyObject *result = NULL;
    if (count >= 2 && !((struct queue *)self)->is_recording && (!names || is_only_group(names))) {
        struct call call;
        if (call_begin(&call, given[0], given[1], names ? given[count] : Py_None, count - 2))
            result = launch_quickly((struct queue *)self, &call, given + 2);
        call_end(&call, NULL);
    }
    return result || PyErr_Occurred() ? result : launch_in_python(self, given, count, names);
}

static void queue_dealloc(PyObject *self)
{
    Py_XDECREF((PyObject *)((struct queue *)self)->history);
    handle_dealloc(self);
}

static const char launch_doc[] =
    "launch($self, kernel, size, /, *args, group=None, offset=None, cluster=None, "
    "cooperative=False, after=(), event=False)\n--\n\n"
    "Runs `kernel` once for each of `size` items, in one to three dimensions, x first.\n\n"
    "Python numbers are converted to the parameters' types. A vector is a sequence, and a struct\n"
    "is bytes or a NumPy record. Gives an Event only with `event=True`.";

PyType_Spec queue_spec = {
    .name = "gpucompute._native.Queue",
    .basicsize = sizeof(struct queue),
    .flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE,
    .slots =
        (PyType_Slot[]){
            {Py_tp_dealloc, queue_dealloc},
            {Py_tp_members,
             (PyMemberDef[]){
                 {"_is_recording", T_BOOL, offsetof(struct queue, is_recording), 0, NULL},
                 {0},
             }},
            {Py_tp_methods,
             (PyMethodDef[]){
                 {"launch", (PyCFunction)(void (*)(void))launch, METH_FASTCALL | METH_KEYWORDS,
                  launch_doc},
                 {0},
             }},
            {0},
        },
};

PyMethodDef launch_functions[] = {FUNCTION(enqueue_launch), FUNCTION(graph_update_launch), {0}};
