/* Contexts, devices, queues, events, buffers, images, samplers and graphs. */
#include "native.h"

#include <time.h>

/* A wait polls this long, which has the least latency, and then sleeps in slices between which
 * Python handles signals. */
#define SPIN_NS 200000
#define SLICE_NS 100000000

static PyObject *context_create(PyObject *module, PyObject *args)
{
    struct handle *self;
    gpc_context_desc desc = GPC_CONTEXT_DESC();
    gpc_context *made;
    if (!PyArg_ParseTuple(args, "O&z", to_empty, &self, &desc.backend))
        return NULL;
    return FILL(self, HANDLE_CONTEXT, gpc_context_create(&desc, &made), made);
}

static PyObject *context_device_count(PyObject *module, PyObject *args)
{
    gpc_context *context;
    if (!PyArg_ParseTuple(args, "O&", to_context, &context))
        return NULL;
    return PyLong_FromUnsignedLong(gpc_context_device_count(context));
}

static PyObject *context_device(PyObject *module, PyObject *args)
{
    struct handle *self;
    gpc_context *context;
    uint32_t index;
    if (!PyArg_ParseTuple(args, "O&O&O&", to_empty, &self, to_context, &context, to_u32, &index))
        return NULL;
    gpc_device *device = gpc_context_device(context, index);
    if (device)
        gpc_context_retain(context);
    return FILL(self, HANDLE_DEVICE, device ? GPC_OK : GPC_ERROR_INVALID_ARGUMENT, device);
}

static PyObject *device_query(PyObject *module, PyObject *args)
{
    gpc_device *device;
    gpc_device_info info = GPC_DEVICE_INFO();
    if (!PyArg_ParseTuple(args, "O&", to_device, &device))
        return NULL;
    gpc_status status = gpc_device_query(device, &info);
    if (status != GPC_OK)
        return raise_status(status);
    return Py_BuildValue("IK(sssssIIIIKKKIIN)", info.type, info.capabilities, info.name,
                         info.vendor, info.backend, info.driver_version, info.architecture,
                         info.backend_index, info.compute_units, info.sub_group_size,
                         info.max_group_items, info.memory_size, info.local_memory_size,
                         info.max_allocation, info.registers_per_unit, info.items_per_unit,
                         PyBool_FromLong(info.has_watchdog));
}

static PyObject *device_free_memory(PyObject *module, PyObject *args)
{
    gpc_device *device;
    uint64_t bytes;
    if (!PyArg_ParseTuple(args, "O&", to_device, &device))
        return NULL;
    gpc_status status = UNLOCKED(gpc_device_get_free_memory(device, &bytes));
    return status == GPC_OK ? PyLong_FromUnsignedLongLong(bytes) : raise_status(status);
}

static PyObject *device_finish(PyObject *module, PyObject *args)
{
    gpc_device *device;
    if (!PyArg_ParseTuple(args, "O&", to_device, &device))
        return NULL;
    return result_of(UNLOCKED(gpc_device_finish(device)));
}

static PyObject *device_priority_levels(PyObject *module, PyObject *args)
{
    gpc_device *device;
    uint32_t count;
    if (!PyArg_ParseTuple(args, "O&", to_device, &device))
        return NULL;
    gpc_status status = UNLOCKED(gpc_device_get_priority_levels(device, &count));
    return status == GPC_OK ? PyLong_FromUnsignedLong(count) : raise_status(status);
}

/* Begins a range with that name, or with None ends the innermost. */
static PyObject *profiler_range(PyObject *module, PyObject *args)
{
    gpc_context *context;
    const char *name;
    if (!PyArg_ParseTuple(args, "O&z", to_context, &context, &name))
        return NULL;
    return result_of(name ? gpc_profiler_push_range(context, name)
                          : gpc_profiler_pop_range(context));
}

static PyObject *profiler_capture(PyObject *module, PyObject *args)
{
    gpc_device *device;
    int starts;
    if (!PyArg_ParseTuple(args, "O&p", to_device, &device, &starts))
        return NULL;
    return result_of(UNLOCKED(starts ? gpc_profiler_start(device) : gpc_profiler_stop(device)));
}

static PyObject *queue_create(PyObject *module, PyObject *args)
{
    struct handle *self;
    gpc_device *device;
    gpc_queue_desc desc = GPC_QUEUE_DESC();
    PyObject *given, *lender;
    void *stream;
    gpc_queue *made;
    if (!PyArg_ParseTuple(args, "O&O&I(iO&)OO", to_empty, &self, to_device, &device, &desc.flags,
                          &desc.priority, to_u32, &desc.priority_level, &given, &lender))
        return NULL;
    if (given == Py_None)
        return FILL(self, HANDLE_QUEUE, gpc_queue_create(device, &desc, &made), made);
    if (!to_address(given, &stream))
        return NULL;
    Py_XDECREF(self->lender);
    self->lender = Py_NewRef(lender);
    return FILL(self, HANDLE_QUEUE, gpc_queue_wrap(device, stream, GPC_BORROWED, &desc, &made),
                made);
}

static PyObject *queue_get_native(PyObject *module, PyObject *args)
{
    gpc_queue *queue;
    void *stream;
    if (!PyArg_ParseTuple(args, "O&", to_queue, &queue))
        return NULL;
    gpc_status status = UNLOCKED(gpc_queue_get_native(queue, &stream));
    return status == GPC_OK ? PyLong_FromVoidPtr(stream) : raise_status(status);
}

static PyObject *queue_finish(PyObject *module, PyObject *args)
{
    gpc_queue *queue;
    if (!PyArg_ParseTuple(args, "O&", to_queue, &queue))
        return NULL;
    return result_of(UNLOCKED(gpc_queue_finish(queue)));
}

static PyObject *event_create(PyObject *module, PyObject *args)
{
    struct handle *self;
    gpc_context *context;
    gpc_event *made;
    if (!PyArg_ParseTuple(args, "O&O&", to_empty, &self, to_context, &context))
        return NULL;
    return FILL(self, HANDLE_EVENT, gpc_event_create(context, &made), made);
}

static PyObject *event_complete(PyObject *module, PyObject *args)
{
    gpc_event *event;
    int cancel;
    if (!PyArg_ParseTuple(args, "O&p", to_event, &event, &cancel))
        return NULL;
    return result_of(UNLOCKED(gpc_event_complete(event, cancel ? GPC_ERROR_CANCELLED : GPC_OK)));
}

static PyObject *event_query(PyObject *module, PyObject *args)
{
    gpc_event *event;
    gpc_event_info info = GPC_EVENT_INFO();
    if (!PyArg_ParseTuple(args, "O&", to_event, &event))
        return NULL;
    gpc_status status = gpc_event_query(event, &info);
    if (status != GPC_OK)
        return raise_status(status);
    return Py_BuildValue("IKK", info.state, info.started_ns, info.ended_ns);
}

static uint64_t now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static gpc_status wait_a_slice(gpc_event *event, uint64_t start, uint64_t timeout_ns)
{
    for (;;) {
        gpc_status status = gpc_event_poll(event);
        uint64_t waited = now_ns() - start, left = timeout_ns - waited;
        if (status != GPC_PENDING || waited >= timeout_ns)
            return status;
        if (waited >= SPIN_NS)
            return gpc_event_wait_all(GPC_AFTER(event), left < SLICE_NS ? left : SLICE_NS);
    }
}

/* Gives whether the event completed in time. */
static PyObject *event_wait(PyObject *module, PyObject *args)
{
    gpc_event *event;
    unsigned long long timeout_ns;
    if (!PyArg_ParseTuple(args, "O&K", to_event, &event, &timeout_ns))
        return NULL;
    for (uint64_t start = now_ns(); PyErr_CheckSignals() == 0;) {
        gpc_status status = UNLOCKED(wait_a_slice(event, start, timeout_ns));
        if (status != GPC_OK && status != GPC_PENDING)
            return raise_status(status);
        if (status == GPC_OK || now_ns() - start >= timeout_ns)
            return PyBool_FromLong(status == GPC_OK);
    }
    return NULL;
}

static PyObject *buffer_create(PyObject *module, PyObject *args)
{
    struct handle *self;
    gpc_context *context;
    gpc_buffer_desc desc = GPC_BUFFER_DESC();
    gpc_buffer *made;
    if (!PyArg_ParseTuple(args, "O&O&O&O&", to_empty, &self, to_context, &context, to_size,
                          &desc.size, to_address, &desc.data))
        return NULL;
    return FILL(self, HANDLE_BUFFER, gpc_buffer_create(context, &desc, &made), made);
}

static PyObject *buffer_create_sub(PyObject *module, PyObject *args)
{
    struct handle *self;
    gpc_buffer *parent, *made;
    size_t offset, size;
    if (!PyArg_ParseTuple(args, "O&O&O&O&", to_empty, &self, to_buffer, &parent, to_size, &offset,
                          to_size, &size))
        return NULL;
    return FILL(self, HANDLE_BUFFER,
                gpc_buffer_create_sub(parent, offset, size, GPC_ACCESS_DEFAULT, &made), made);
}

static PyObject *image_create(PyObject *module, PyObject *args)
{
    struct handle *self;
    gpc_device *device;
    gpc_image_desc desc = GPC_IMAGE_DESC();
    PyObject *memory;
    gpc_pitched place;
    gpc_image *made;
    if (!PyArg_ParseTuple(args, "O&O&II(O&O&O&O&)O", to_empty, &self, to_device, &device,
                          &desc.order, &desc.type, to_u32, &desc.width, to_u32, &desc.height,
                          to_u32, &desc.depth, to_u32, &desc.layers, &memory))
        return NULL;
    if (memory != Py_None) {
        if (!PyArg_ParseTuple(memory, "O&KK", to_place, &place, &place.row_pitch,
                              &place.slice_pitch))
            return NULL;
        desc.memory = &place;
        Py_XDECREF(self->lender);
        self->lender = Py_NewRef(memory);
    }
    return FILL(self, HANDLE_IMAGE, gpc_image_create(device, &desc, &made), made);
}

static PyObject *sampler_create(PyObject *module, PyObject *args)
{
    struct handle *self;
    gpc_device *device;
    gpc_sampler_desc desc = GPC_SAMPLER_DESC();
    gpc_sampler *made;
    if (!PyArg_ParseTuple(args, "O&O&IIp", to_empty, &self, to_device, &device, &desc.addressing,
                          &desc.filter, &desc.normalized))
        return NULL;
    return FILL(self, HANDLE_SAMPLER, gpc_sampler_create(device, &desc, &made), made);
}

static PyObject *graph_create(PyObject *module, PyObject *args)
{
    struct handle *self;
    gpc_context *context;
    gpc_graph *made;
    if (!PyArg_ParseTuple(args, "O&O&", to_empty, &self, to_context, &context))
        return NULL;
    return FILL(self, HANDLE_GRAPH, gpc_graph_create(context, &made), made);
}

static PyObject *graph_record(PyObject *module, PyObject *args)
{
    gpc_graph *graph;
    gpc_queue *queue;
    if (!PyArg_ParseTuple(args, "O&O&", to_graph, &graph, to_queue, &queue))
        return NULL;
    return result_of(UNLOCKED(gpc_graph_record(graph, queue)));
}

static PyObject *graph_finalize(PyObject *module, PyObject *args)
{
    gpc_graph *graph;
    if (!PyArg_ParseTuple(args, "O&", to_graph, &graph))
        return NULL;
    return result_of(UNLOCKED(gpc_graph_finalize(graph)));
}

static PyObject *graph_write_dot(PyObject *module, PyObject *args)
{
    gpc_graph *graph;
    const char *path;
    if (!PyArg_ParseTuple(args, "O&y", to_graph, &graph, &path))
        return NULL;
    return result_of(UNLOCKED(gpc_graph_write_dot(graph, path)));
}

PyMethodDef object_functions[] = {
    FUNCTION(context_create),
    FUNCTION(context_device_count),
    FUNCTION(context_device),
    FUNCTION(device_query),
    FUNCTION(device_free_memory),
    FUNCTION(device_finish),
    FUNCTION(device_priority_levels),
    FUNCTION(profiler_range),
    FUNCTION(profiler_capture),
    FUNCTION(queue_create),
    FUNCTION(queue_get_native),
    FUNCTION(queue_finish),
    FUNCTION(event_create),
    FUNCTION(event_complete),
    FUNCTION(event_query),
    FUNCTION(event_wait),
    FUNCTION(buffer_create),
    FUNCTION(buffer_create_sub),
    FUNCTION(image_create),
    FUNCTION(sampler_create),
    FUNCTION(graph_create),
    FUNCTION(graph_record),
    FUNCTION(graph_finalize),
    FUNCTION(graph_write_dot),
    {0},
};
