/* Reduce, scan, sort, select and histogram. Each function takes a queue, a wait list, a tuple of
 * arrays with the outputs first, the count, the user's code, and a tuple of its own settings. */
#include "native.h"

#define MAX_ARRAYS 4
#define MAX_ARGUMENTS 64

struct request {
    gpc_queue *queue;
    struct order order;
    gpc_array storage[MAX_ARRAYS];
    const gpc_array *arrays[MAX_ARRAYS]; /* NULL for None */
    size_t count;
    const char *source, *transform, *params;
    gpc_arg args[MAX_ARGUMENTS];
    gpc_arg_list list;
};

/* Each is None, or an address and the name of a type. */
static bool parse_arrays(struct request *request, PyObject *arrays)
{
    for (Py_ssize_t i = 0; i < PyTuple_Size(arrays) && i < MAX_ARRAYS; i++) {
        PyObject *item = PyTuple_GetItem(arrays, i);
        gpc_array *array = &request->storage[i];
        if (item == Py_None)
            continue;
        if (!PyArg_ParseTuple(item, "O&s", to_address, &array->pointer, &array->type))
            return false;
        request->arrays[i] = array;
    }
    return true;
}

/* Each is an Array or bytes, so none needs a slot. */
static bool parse_arguments(struct request *request, PyObject *values)
{
    static const struct rule unknown = {0};
    request->list = (gpc_arg_list){request->args, (size_t)PyTuple_Size(values)};
    bool valid = request->list.count <= MAX_ARGUMENTS;
    for (size_t i = 0; valid && i < request->list.count; i++) {
        PyObject *value = PyTuple_GetItem(values, (Py_ssize_t)i);
        valid = (PyBytes_Check(value) || PyObject_TypeCheck(value, array_type)) &&
                argument_convert(value, &unknown, true, NULL, &request->args[i]);
    }
    if (!valid)
        PyErr_Format(PyExc_TypeError, "the operands must be at most %d arrays and numbers",
                     MAX_ARGUMENTS);
    return valid;
}

/* Parses all but the wait list and the settings, which it gives in `after` and `settings`. */
static bool parse_request(struct request *request, PyObject *args, PyObject **after,
                          PyObject **settings)
{
    PyObject *arrays, *values;
    return PyArg_ParseTuple(args, "O&OO!O&(zzzO!)O!", to_queue, &request->queue, after,
                            &PyTuple_Type, &arrays, to_size, &request->count, &request->source,
                            &request->transform, &request->params, &PyTuple_Type, &values,
                            &PyTuple_Type, settings) &&
           parse_arrays(request, arrays) && parse_arguments(request, values);
}

/* Declares and parses `request`, whose settings have the format `format`, or returns. */
#define BEGIN(format, ...)                                                                         \
    struct request request = {0};                                                                  \
    PyObject *after, *settings;                                                                    \
    if (!parse_request(&request, args, &after, &settings) ||                                       \
        !PyArg_ParseTuple(settings, format, __VA_ARGS__) || !to_order(after, &request.order))      \
    return NULL

#define SET_CODE(desc)                                                                             \
    ((desc).source = request.source, (desc).transform = request.transform,                         \
     (desc).params = request.params, (desc).args = &request.list)

#define ENQUEUE(function, ...)                                                                     \
    order_end(&request.order, UNLOCKED((function)(request.queue, __VA_ARGS__,                      \
                                                  &request.order.after, &request.order.done)))

/* The arrays are the result, the position and the elements. It scans too. */
static PyObject *enqueue_reduce(PyObject *module, PyObject *args)
{
    gpc_reduce_desc desc = GPC_REDUCE_DESC();
    int scans, is_exclusive;
    BEGIN("Izzpp", &desc.operation, &desc.combine, &desc.identity, &scans, &is_exclusive);
    SET_CODE(desc);
    desc.flags = is_exclusive ? GPC_SCAN_EXCLUSIVE : 0;
    desc.position = request.arrays[1];
    return ENQUEUE(scans ? gpc_enqueue_scan : gpc_enqueue_reduce, request.arrays[0],
                   request.arrays[2], request.count, &desc);
}

/* The arrays are the sorted keys and values, and then the keys and values. */
static PyObject *enqueue_sort(PyObject *module, PyObject *args)
{
    int descends;
    BEGIN("p", &descends);
    gpc_sort_desc desc =
        GPC_SORT_DESC(.flags = descends ? GPC_SORT_DESCENDING : 0, .values_to = request.arrays[1],
                      .values_from = request.arrays[3]);
    return ENQUEUE(gpc_enqueue_sort, request.arrays[0], request.arrays[2], request.count, &desc);
}

/* The arrays are the result, its count and the elements. */
static PyObject *enqueue_select(PyObject *module, PyObject *args)
{
    gpc_select_desc desc = GPC_SELECT_DESC();
    BEGIN("s", &desc.predicate);
    SET_CODE(desc);
    return ENQUEUE(gpc_enqueue_select, request.arrays[0], request.arrays[1], request.arrays[2],
                   request.count, &desc);
}

/* The arrays are the counts and the elements. */
static PyObject *enqueue_histogram(PyObject *module, PyObject *args)
{
    size_t bins;
    BEGIN("O&", to_size, &bins);
    return ENQUEUE(gpc_enqueue_histogram, request.arrays[0], bins, request.arrays[1], request.count,
                   &GPC_HISTOGRAM_DESC());
}

PyMethodDef algorithm_functions[] = {
    FUNCTION(enqueue_reduce),
    FUNCTION(enqueue_sort),
    FUNCTION(enqueue_select),
    FUNCTION(enqueue_histogram),
    {0},
};
