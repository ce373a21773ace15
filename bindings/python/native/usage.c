/* The parts of gpucompute._usage that a quick launch reads and writes. */
#include "native.h"

#include <structmember.h>

static void usage_dealloc(PyObject *self)
{
    Py_CLEAR(((struct usage *)self)->uses);
    Py_CLEAR(((struct usage *)self)->last_default);
    handle_dealloc(self);
}

static PyObject *usage_new(PyTypeObject *type, PyObject *args, PyObject *keywords)
{
    PyObject *self = PyType_GenericAlloc(type, 0);
    if (self && !(((struct usage *)self)->uses = PyDict_New()))
        Py_CLEAR(self);
    return self;
}

PyType_Spec usage_spec = {
    .name = "gpucompute._native.Usage",
    .basicsize = sizeof(struct usage),
    .flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE,
    .slots =
        (PyType_Slot[]){
            {Py_tp_new, usage_new},
            {Py_tp_dealloc, usage_dealloc},
            {Py_tp_members,
             (PyMemberDef[]){
                 {"_uses", T_OBJECT, offsetof(struct usage, uses), READONLY, NULL},
                 {"_prune_at", T_PYSSIZET, offsetof(struct usage, prune_at), 0, NULL},
                 {"_is_shared", T_BOOL, offsetof(struct usage, is_shared), 0, NULL},
                 {"_is_visible", T_BOOL, offsetof(struct usage, is_visible), 0, NULL},
                 {"_last_default", T_OBJECT, offsetof(struct usage, last_default), 0, NULL},
                 {0},
             }},
            {0},
        },
};

static void history_dealloc(PyObject *self)
{
    Py_CLEAR(((struct history *)self)->open_use);
    handle_dealloc(self);
}

PyType_Spec history_spec = {
    .name = "gpucompute._native.History",
    .basicsize = sizeof(struct history),
    .flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE,
    .slots =
        (PyType_Slot[]){
            {Py_tp_dealloc, history_dealloc},
            {Py_tp_members,
             (PyMemberDef[]){
                 {"_open_use", T_OBJECT, offsetof(struct history, open_use), 0, NULL},
                 {"_has_launches", T_BOOL, offsetof(struct history, has_launches), 0, NULL},
                 {"_is_default", T_BOOL, offsetof(struct history, is_default), 0, NULL},
                 {0},
             }},
            {0},
        },
};

bool usage_needs_no_order(const struct usage *usage, const struct history *history)
{
    if (usage->is_shared || !usage->is_visible)
        return !usage->is_shared;
    if (!history->is_default)
        return !usage->last_default || !PyDict_Contains(usage->uses, usage->last_default);
    Py_ssize_t count = PyDict_Size(usage->uses);
    return count == 0 || (count == 1 && PyDict_Contains(usage->uses, (PyObject *)history));
}

bool usage_add_launch(struct usage *usage, struct history *history)
{
    if (history->is_default && usage->last_default != (PyObject *)history) {
        PyObject *before = usage->last_default;
        usage->last_default = Py_NewRef((PyObject *)history);
        Py_XDECREF(before);
    }
    history->has_launches = true;
    return PyDict_SetItem(usage->uses, (PyObject *)history, history->open_use) == 0;
}

bool usage_prune(struct usage *usage)
{
    if (PyDict_Size(usage->uses) < usage->prune_at)
        return true;
    PyObject *result = PyObject_CallMethod((PyObject *)usage, "_prune", NULL);
    Py_XDECREF(result);
    return result != NULL;
}

/* Gives the queue its history, and fills `alias` in as a second reference to the library's queue.
 */
static PyObject *queue_set_history(PyObject *module, PyObject *args)
{
    struct queue *queue;
    PyObject *history;
    struct handle *alias;
    gpc_queue *pointer;
    if (!PyArg_ParseTuple(args, "O!O!O&", queue_type, &queue, history_type, &history, to_empty,
                          &alias) ||
        !to_queue((PyObject *)queue, &pointer))
        return NULL;
    gpc_queue_info info = GPC_QUEUE_INFO();
    gpc_queue_query(pointer, &info);
    queue->device = info.device;
    Py_XDECREF((PyObject *)queue->history);
    queue->history = (struct history *)Py_NewRef(history);
    gpc_queue_retain(pointer);
    alias->lender = Py_XNewRef(queue->handle.lender);
    return handle_fill(alias, HANDLE_QUEUE, GPC_OK, pointer);
}

PyMethodDef usage_functions[] = {FUNCTION(queue_set_history), {0}};
