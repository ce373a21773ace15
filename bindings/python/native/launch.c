/* Launches. The commonest arguments are converted here. Given any other, a call does nothing and
 * gives None, and gpucompute._arguments converts them all or says what is wrong. */
#include "native.h"

#include <float.h>
#include <math.h>

#define INLINE_ARGUMENTS 32

union slot {
    uint64_t integer; /* a narrower one is its first bytes */
    float single;
    double real;
};

struct call {
    struct kernel *kernel;
    gpc_range range;
    gpc_arg_list list;
    gpc_arg *args, inline_args[INLINE_ARGUMENTS];
    union slot *slots, inline_slots[INLINE_ARGUMENTS];
};

static void kernel_dealloc(PyObject *self)
{
    PyMem_Free(((struct kernel *)self)->rules);
    handle_dealloc(self);
}

PyType_Spec kernel_spec = {
    .name = "gpucompute._native.Kernel",
    .basicsize = sizeof(struct kernel),
    .flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE,
    .slots = (PyType_Slot[]){{Py_tp_dealloc, kernel_dealloc}, {0}},
};

static PyObject *kernel_add_rule(PyObject *module, PyObject *args)
{
    struct kernel *kernel;
    struct rule rule;
    if (!PyArg_ParseTuple(args, "O!IIii", kernel_type, &kernel, &rule.kind, &rule.size, &rule.sign,
                          &rule.element))
        return NULL;
    struct rule *rules = PyMem_Realloc(kernel->rules, (kernel->rule_count + 1) * sizeof rule);
    if (!rules)
        return PyErr_NoMemory();
    rules[kernel->rule_count++] = rule;
    kernel->rules = rules;
    Py_RETURN_NONE;
}

static PyObject *local_create(PyObject *module, PyObject *args)
{
    struct handle *self;
    void *size;
    if (!PyArg_ParseTuple(args, "O&O&", to_empty, &self, to_size, &size))
        return NULL;
    return handle_fill(self, HANDLE_LOCAL, GPC_OK, size);
}

static bool convert_real(double value, const struct rule *rule, union slot *slot, gpc_arg *arg)
{
    *arg = (gpc_arg){GPC_ARG_FLOAT, rule->size, slot};
    if (rule->size == sizeof(double))
        slot->real = value;
    else if (rule->size == sizeof(float) && (fabs(value) <= FLT_MAX || !isfinite(value)))
        slot->single = (float)value;
    else
        return false;
    return true;
}

static bool convert_integer(PyObject *object, const struct rule *rule, union slot *slot,
                            gpc_arg *arg)
{
    int overflow;
    long long value = PyLong_AsLongLongAndOverflow(object, &overflow);
    if (overflow || rule->size == 0 || rule->size > sizeof value)
        return false;
    if (rule->kind == GPC_PARAM_FLOAT)
        return convert_real((double)value, rule, slot, arg);

    long long half = rule->size < sizeof value ? 1LL << (8 * rule->size - 1) : 0;
    bool fits = value < 0 ? rule->sign <= 0 && (!half || value >= -half)
                          : !half || value < (rule->sign < 0 ? half : 2 * half);
    slot->integer = (uint64_t)value;
    *arg = (gpc_arg){GPC_ARG_INTEGER, rule->size, slot};
    return fits && (rule->kind == GPC_PARAM_INTEGER || rule->kind == GPC_PARAM_UNKNOWN);
}

static bool convert_handle(struct handle *handle, const struct rule *rule, bool checked,
                           gpc_arg *arg)
{
    static const gpc_arg_kind kinds[HANDLE_GRAPH + 1] = {
        [HANDLE_ARRAY] = GPC_ARG_POINTER,   [HANDLE_LOCAL] = GPC_ARG_LOCAL,
        [HANDLE_BUFFER] = GPC_ARG_BUFFER,   [HANDLE_IMAGE] = GPC_ARG_IMAGE,
        [HANDLE_SAMPLER] = GPC_ARG_SAMPLER,
    };
    *arg = (gpc_arg){kinds[handle->kind], sizeof handle->pointer, &handle->pointer};
    if (checked || handle->kind != HANDLE_ARRAY)
        return arg->kind != 0;
    const struct array *array = (const struct array *)handle;
    return !array->is_foreign &&
           (!rule->element || !array->element || rule->element == array->element);
}

static bool convert(PyObject *object, const struct rule *rule, bool checked, union slot *slot,
                    gpc_arg *arg)
{
    if (PyObject_TypeCheck(object, handle_type))
        return convert_handle((struct handle *)object, rule, checked, arg);
    if (PyLong_Check(object))
        return convert_integer(object, rule, slot, arg);
    if (PyFloat_Check(object))
        return (rule->kind == GPC_PARAM_FLOAT || rule->kind == GPC_PARAM_UNKNOWN) &&
               convert_real(PyFloat_AsDouble(object), rule, slot, arg);
    if (object == Py_None) {
        slot->integer = 0;
        *arg = (gpc_arg){GPC_ARG_POINTER, sizeof(void *), slot};
        return true;
    }
    if (!checked || !PyBytes_Check(object) || PyBytes_Size(object) > UINT32_MAX)
        return false;
    *arg = (gpc_arg){GPC_ARG_BYTES, (uint32_t)PyBytes_Size(object), PyBytes_AsString(object)};
    return true;
}

/* A number, or a sequence of one to three. Gives how many, or 0 after raising. */
static uint32_t parse_sizes(PyObject *object, const char *name, uint32_t expected, uint64_t *sizes)
{
    bool is_single = PyLong_Check(object) || !PySequence_Check(object);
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

/* Where the two functions have their arguments. */
enum {
    AT_OWNER, /* a queue or a graph */
    AT_ORDER, /* a wait list or a recorded event */
    AT_KERNEL,
    AT_SIZE,
    AT_VALUES,
    AT_GROUP,
    AT_OFFSET,
    AT_CLUSTER,
    AT_COOPERATIVE,
    AT_CHECKED,
    ARGUMENT_COUNT,
};

static bool parse_range(PyObject *const *given, gpc_range *range)
{
    *range = (gpc_range){0};
    uint32_t dimensions = range->dimensions = parse_sizes(given[AT_SIZE], "size", 0, range->size);
    int cooperative = dimensions ? PyObject_IsTrue(given[AT_COOPERATIVE]) : -1;
    range->flags = cooperative ? GPC_RANGE_COOPERATIVE : 0;
    return cooperative >= 0 && parse_group(given[AT_GROUP], "group", dimensions, range->group) &&
           parse_group(given[AT_CLUSTER], "cluster", dimensions, range->cluster) &&
           (given[AT_OFFSET] == Py_None ||
            parse_sizes(given[AT_OFFSET], "offset", dimensions, range->offset));
}

/* Gives whether the call is ready. If not, an exception may be set. Clear it in either case. */
static bool call_parse(struct call *call, PyObject *const *given, Py_ssize_t given_count)
{
    call->args = call->inline_args;
    call->slots = call->inline_slots;
    if (given_count != ARGUMENT_COUNT || !PyObject_TypeCheck(given[AT_KERNEL], kernel_type) ||
        !PyTuple_Check(given[AT_VALUES])) {
        PyErr_SetString(PyExc_TypeError, "a launch needs a Kernel, a size and its arguments");
        return false;
    }
    call->kernel = (struct kernel *)given[AT_KERNEL];
    Py_ssize_t count = PyTuple_Size(given[AT_VALUES]);
    if (count > INLINE_ARGUMENTS) {
        call->args = PyMem_Calloc(count, sizeof *call->args);
        call->slots = PyMem_Calloc(count, sizeof *call->slots);
    }
    call->list = (gpc_arg_list){call->args, (size_t)count};
    bool ready = (call->args && call->slots) || raise_no_memory();
    ready = ready && parse_range(given, &call->range);

    static const struct rule unknown;
    for (Py_ssize_t i = 0; ready && i < count; i++)
        ready = convert(PyTuple_GetItem(given[AT_VALUES], i),
                        i < call->kernel->rule_count ? &call->kernel->rules[i] : &unknown,
                        given[AT_CHECKED] == Py_True, &call->slots[i], &call->args[i]);
    return ready;
}

static PyObject *call_end(struct call *call, PyObject *result)
{
    if (call->args != call->inline_args) {
        PyMem_Free(call->args);
        PyMem_Free(call->slots);
    }
    return result || PyErr_Occurred() ? result : Py_NewRef(Py_None);
}

static bool note_uses(const struct call *call, PyObject *values, PyObject *queue, PyObject *event)
{
    for (size_t i = 0; i < call->list.count; i++) {
        PyObject *value = PyTuple_GetItem(values, i);
        if (call->args[i].kind == GPC_ARG_POINTER && value != Py_None &&
            PyDict_SetItem(((struct array *)value)->uses, queue, event) != 0)
            return false;
    }
    return true;
}

static PyObject *enqueue_launch(PyObject *module, PyObject *const *given, Py_ssize_t count)
{
    struct call call;
    struct order order = {0};
    gpc_queue *queue;
    if (!call_parse(&call, given, count) || !to_object(given[AT_OWNER], &queue) ||
        !to_order(given[AT_ORDER], &order))
        return call_end(&call, NULL);
    PyObject *event = order_end(
        &order, UNLOCKED(gpc_enqueue_launch(queue, call.kernel->handle.pointer, &call.range,
                                            &call.list, &order.after, &order.done)));
    if (event && given[AT_CHECKED] != Py_True &&
        !note_uses(&call, given[AT_VALUES], given[AT_OWNER], event))
        Py_CLEAR(event);
    return call_end(&call, event);
}

static PyObject *graph_update_launch(PyObject *module, PyObject *const *given, Py_ssize_t count)
{
    struct call call;
    gpc_graph *graph;
    gpc_event *recorded;
    if (!call_parse(&call, given, count) || !to_object(given[AT_OWNER], &graph) ||
        !to_object(given[AT_ORDER], &recorded))
        return call_end(&call, NULL);
    return call_end(&call, result_of(UNLOCKED(
                               gpc_graph_update_launch(graph, recorded, &call.range, &call.list))));
}

#define FAST_FUNCTION(name)                                                                        \
    {                                                                                              \
#name, (PyCFunction)(void (*)(void))name, METH_FASTCALL, NULL                              \
    }

PyMethodDef launch_functions[] = {
    FUNCTION(kernel_add_rule),
    FUNCTION(local_create),
    FAST_FUNCTION(enqueue_launch),
    FAST_FUNCTION(graph_update_launch),
    {0},
};
