/* The commonest kernel arguments. gpucompute._arguments converts the rest, or says what is wrong.
 */
#include "native.h"

#include <float.h>
#include <math.h>

static void kernel_dealloc(PyObject *self)
{
    PyMem_Free(((struct kernel *)self)->rules);
    Py_XDECREF((PyObject *)((struct kernel *)self)->usage);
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
    if (!PyArg_ParseTuple(args, "O!IIiII", kernel_type, &kernel, &rule.kind, &rule.size, &rule.sign,
                          &rule.elements, &rule.record_size))
        return NULL;
    struct rule *rules = PyMem_Realloc(kernel->rules, (kernel->rule_count + 1) * sizeof rule);
    if (!rules)
        return PyErr_NoMemory();
    rules[kernel->rule_count++] = rule;
    kernel->rules = rules;
    Py_RETURN_NONE;
}

static PyObject *kernel_set_usage(PyObject *module, PyObject *args)
{
    struct kernel *kernel;
    PyObject *usage;
    if (!PyArg_ParseTuple(args, "O!O!", kernel_type, &kernel, usage_type, &usage))
        return NULL;
    Py_XDECREF((PyObject *)kernel->usage);
    kernel->usage = (struct usage *)Py_NewRef(usage);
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
    /* Python follows a user event's hold from one command on a buffer to the next. */
    if (!checked && handle->kind == HANDLE_BUFFER)
        return PySet_Size(open_user_events) == 0;
    /* It follows the use of the memory under an image, too. */
    if (!checked && handle->kind == HANDLE_IMAGE)
        return !handle->lender;
    if (checked || handle->kind != HANDLE_ARRAY)
        return arg->kind != 0;
    const struct array *array = (const struct array *)handle;
    return (rule->elements & array->element) &&
           (!array->record_size || array->record_size == rule->record_size);
}

bool argument_convert(PyObject *object, const struct rule *rule, bool checked, union slot *slot,
                      gpc_arg *arg)
{
    if (PyLong_CheckExact(object))
        return convert_integer(object, rule, slot, arg);
    if (PyFloat_CheckExact(object))
        return (rule->kind == GPC_PARAM_FLOAT || rule->kind == GPC_PARAM_UNKNOWN) &&
               convert_real(PyFloat_AsDouble(object), rule, slot, arg);
    if (PyObject_TypeCheck(object, handle_type))
        return convert_handle((struct handle *)object, rule, checked, arg);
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

PyMethodDef argument_functions[] = {
    FUNCTION(kernel_add_rule), FUNCTION(kernel_set_usage), FUNCTION(local_create), {0}};
