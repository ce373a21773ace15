/* DLPack capsules, of version 1 and of the unversioned kind before it. */
#include "native.h"

#include <stdlib.h>

struct tensor {
    void *data;
    int32_t device_type, device_id;
    int32_t ndim;
    uint8_t code, bits;
    uint16_t lanes;
    int64_t *shape, *strides;
    uint64_t byte_offset;
};

struct unversioned {
    struct tensor tensor;
    void *manager;
    void (*deleter)(struct unversioned *self);
};

struct versioned {
    uint32_t major, minor;
    void *manager;
    void (*deleter)(struct versioned *self);
    uint64_t flags;
    struct tensor tensor;
};

enum {
    FLAG_READ_ONLY = 1 << 0,
    FLAG_IS_COPY = 1 << 1
};

#define UNVERSIONED "dltensor"
#define VERSIONED "dltensor_versioned"

/* Whoever takes a tensor renames its capsule, and then this does nothing. */
static void delete_unless_taken(PyObject *capsule)
{
    PyObject *type, *error, *traceback;
    PyErr_Fetch(&type, &error, &traceback);
    if (PyCapsule_IsValid(capsule, VERSIONED)) {
        struct versioned *managed = PyCapsule_GetPointer(capsule, VERSIONED);
        if (managed->deleter)
            managed->deleter(managed);
    } else if (PyCapsule_IsValid(capsule, UNVERSIONED)) {
        struct unversioned *managed = PyCapsule_GetPointer(capsule, UNVERSIONED);
        if (managed->deleter)
            managed->deleter(managed);
    }
    PyErr_Restore(type, error, traceback);
}

struct loan {
    union {
        struct unversioned unversioned;
        struct versioned versioned;
    };
    PyObject *owner;
    int64_t sizes[]; /* the shape, then the strides */
};

/* A consumer may call this on any thread, and after Python has ended. */
static void end_loan(struct loan *loan)
{
    if (Py_IsInitialized()) {
        PyGILState_STATE state = PyGILState_Ensure();
        Py_DECREF(loan->owner);
        PyGILState_Release(state);
    }
    free(loan);
}

static void delete_unversioned(struct unversioned *self)
{
    end_loan(self->manager);
}

static void delete_versioned(struct versioned *self)
{
    end_loan(self->manager);
}

static PyObject *dlpack_give(PyObject *module, PyObject *args)
{
    PyObject *owner, *shape, *strides;
    struct tensor tensor = {.lanes = 1};
    int read_only, is_copy, versioned;
    if (!PyArg_ParseTuple(args, "OO&(ii)(bb)(O!O!)ppp", &owner, to_address, &tensor.data,
                          &tensor.device_type, &tensor.device_id, &tensor.code, &tensor.bits,
                          &PyTuple_Type, &shape, &PyTuple_Type, &strides, &read_only, &is_copy,
                          &versioned))
        return NULL;
    tensor.ndim = (int32_t)PyTuple_Size(shape);
    struct loan *loan = malloc(sizeof *loan + 2 * sizeof(int64_t) * tensor.ndim);
    if (!loan)
        return PyErr_NoMemory();
    loan->owner = Py_NewRef(owner);
    tensor.shape = loan->sizes;
    tensor.strides = loan->sizes + tensor.ndim;
    for (int32_t i = 0; i < tensor.ndim; i++) {
        tensor.shape[i] = PyLong_AsLongLong(PyTuple_GetItem(shape, i));
        tensor.strides[i] = PyLong_AsLongLong(PyTuple_GetItem(strides, i));
    }
    if (versioned)
        loan->versioned =
            (struct versioned){1,
                               0,
                               loan,
                               delete_versioned,
                               (read_only ? FLAG_READ_ONLY : 0) | (is_copy ? FLAG_IS_COPY : 0),
                               tensor};
    else
        loan->unversioned = (struct unversioned){tensor, loan, delete_unversioned};

    PyObject *capsule = PyErr_Occurred() ? NULL
                                         : PyCapsule_New(loan, versioned ? VERSIONED : UNVERSIONED,
                                                         delete_unless_taken);
    if (!capsule)
        end_loan(loan);
    return capsule;
}

static PyObject *tuple_of(const int64_t *values, int32_t count)
{
    PyObject *tuple = PyTuple_New(values ? count : 0);
    for (int32_t i = 0; tuple && values && i < count; i++) {
        PyObject *value = PyLong_FromLongLong(values[i]);
        if (!value || PyTuple_SetItem(tuple, i, value) != 0)
            Py_CLEAR(tuple);
    }
    return tuple;
}

/* Gives a capsule of our own that keeps the tensor, and what the tensor says. */
static PyObject *dlpack_take(PyObject *module, PyObject *args)
{
    PyObject *capsule;
    if (!PyArg_ParseTuple(args, "O", &capsule))
        return NULL;
    bool is_versioned = PyCapsule_IsValid(capsule, VERSIONED);
    const char *name = is_versioned ? VERSIONED : UNVERSIONED;
    void *managed = PyCapsule_GetPointer(capsule, name);
    if (!managed)
        return NULL;
    const struct versioned *versioned = is_versioned ? managed : NULL;
    if (versioned && versioned->major != 1)
        return PyErr_Format(PyExc_BufferError, "DLPack %u is not supported", versioned->major);

    PyObject *owner = PyCapsule_New(managed, name, delete_unless_taken);
    if (!owner)
        return NULL;
    PyCapsule_SetName(capsule, is_versioned ? "used_" VERSIONED : "used_" UNVERSIONED);
    const struct tensor *tensor = versioned ? &versioned->tensor : managed;
    return Py_BuildValue("NK(iii)NNN", owner, (uintptr_t)tensor->data + tensor->byte_offset,
                         tensor->code, tensor->bits, tensor->lanes,
                         tuple_of(tensor->shape, tensor->ndim),
                         tuple_of(tensor->strides, tensor->ndim),
                         PyBool_FromLong(versioned && (versioned->flags & FLAG_READ_ONLY)));
}

PyMethodDef dlpack_functions[] = {FUNCTION(dlpack_give), FUNCTION(dlpack_take), {0}};
