/* Every command but the launch. Each takes a queue and a wait list first, and gives an Event. */
#include "native.h"

/* Parses the queue, the wait list and `format`, or returns. */
#define BEGIN(format, ...)                                                                         \
    gpc_queue *queue;                                                                              \
    struct order order = {0};                                                                      \
    if (!PyArg_ParseTuple(args, "O&O&" format, to_queue, &queue, to_order, &order, __VA_ARGS__))   \
    return NULL

#define ENQUEUE(function, ...)                                                                     \
    order_end(&order, UNLOCKED(function(queue, __VA_ARGS__, &order.after, &order.done)))

static PyObject *enqueue_marker(PyObject *module, PyObject *args)
{
    int barrier;
    BEGIN("p", &barrier);
    return order_end(&order, UNLOCKED((barrier ? gpc_enqueue_barrier : gpc_enqueue_marker)(
                                 queue, &order.after, &order.done)));
}

int to_place(PyObject *object, void *pitched)
{
    gpc_pitched *place = pitched;
    *place = (gpc_pitched){0};
    return PyLong_Check(object) ? to_address(object, (void *)&place->pointer)
                                : to_buffer(object, &place->buffer);
}

static PyObject *enqueue_copy(PyObject *module, PyObject *args)
{
    gpc_pitched to, from;
    size_t size;
    BEGIN("O&O&O&", to_place, &to, to_place, &from, to_size, &size);
    if (to.buffer && from.buffer)
        return ENQUEUE(gpc_enqueue_buffer_copy, to.buffer, 0, from.buffer, 0, size);
    if (to.buffer)
        return ENQUEUE(gpc_enqueue_buffer_write, to.buffer, 0, from.pointer, size);
    if (from.buffer)
        return ENQUEUE(gpc_enqueue_buffer_read, (void *)to.pointer, from.buffer, 0, size);
    return ENQUEUE(gpc_enqueue_copy, (void *)to.pointer, from.pointer, size);
}

static PyObject *enqueue_fill(PyObject *module, PyObject *args)
{
    gpc_pitched to;
    const char *pattern;
    Py_ssize_t pattern_size;
    size_t size;
    BEGIN("O&y#O&", to_place, &to, &pattern, &pattern_size, to_size, &size);
    if (to.buffer)
        return ENQUEUE(gpc_enqueue_buffer_fill, to.buffer, 0, pattern, pattern_size, size);
    return ENQUEUE(gpc_enqueue_fill, (void *)to.pointer, pattern, pattern_size, size);
}

static PyObject *enqueue_buffer_map(PyObject *module, PyObject *args)
{
    gpc_buffer *buffer;
    size_t size;
    gpc_access access;
    void *pointer = NULL;
    BEGIN("O&O&I", to_buffer, &buffer, to_size, &size, &access);
    PyObject *event = ENQUEUE(gpc_enqueue_buffer_map, buffer, 0, size, access, &pointer);
    return event ? Py_BuildValue("NN", event, PyLong_FromVoidPtr(pointer)) : NULL;
}

static PyObject *enqueue_buffer_unmap(PyObject *module, PyObject *args)
{
    gpc_buffer *buffer;
    void *pointer;
    BEGIN("O&O&", to_buffer, &buffer, to_address, &pointer);
    return ENQUEUE(gpc_enqueue_buffer_unmap, buffer, pointer);
}

/* Part of an image. */
struct region {
    gpc_image *image;
    gpc_position origin;
    gpc_extent extent;
};

static int to_region(PyObject *object, void *result)
{
    struct region *region = result;
    gpc_position *origin = &region->origin;
    gpc_extent *extent = &region->extent;
    return PyArg_ParseTuple(object, "O&(KKK)(KKK)", to_image, &region->image, &origin->x,
                            &origin->y, &origin->z, &extent->width, &extent->height,
                            &extent->depth);
}

static PyObject *enqueue_image_read(PyObject *module, PyObject *args)
{
    gpc_pitched to;
    struct region from;
    BEGIN("O&O&", to_place, &to, to_region, &from);
    return ENQUEUE(gpc_enqueue_image_read, &to, from.image, &from.origin, &from.extent);
}

static PyObject *enqueue_image_write(PyObject *module, PyObject *args)
{
    struct region to;
    gpc_pitched from;
    BEGIN("O&O&", to_region, &to, to_place, &from);
    return ENQUEUE(gpc_enqueue_image_write, to.image, &to.origin, &from, &to.extent);
}

static PyObject *enqueue_image_copy(PyObject *module, PyObject *args)
{
    struct region to, from;
    BEGIN("O&O&", to_region, &to, to_region, &from);
    return ENQUEUE(gpc_enqueue_image_copy, to.image, &to.origin, from.image, &from.origin,
                   &from.extent);
}

static PyObject *enqueue_image_fill(PyObject *module, PyObject *args)
{
    struct region to;
    gpc_color color;
    BEGIN("O&(IIII)", to_region, &to, &color.u[0], &color.u[1], &color.u[2], &color.u[3]);
    return ENQUEUE(gpc_enqueue_image_fill, to.image, &to.origin, &color, &to.extent);
}

static PyObject *enqueue_graph(PyObject *module, PyObject *args)
{
    gpc_graph *graph;
    BEGIN("O&", to_graph, &graph);
    return ENQUEUE(gpc_enqueue_graph, graph);
}

static PyObject *enqueue_graph_loop(PyObject *module, PyObject *args)
{
    gpc_graph *graph;
    void *word;
    size_t turns;
    BEGIN("O&O&O&", to_graph, &graph, to_address, &word, to_size, &turns);
    return ENQUEUE(gpc_enqueue_graph_loop, graph, word, turns);
}

PyMethodDef command_functions[] = {
    FUNCTION(enqueue_marker),      FUNCTION(enqueue_copy),         FUNCTION(enqueue_fill),
    FUNCTION(enqueue_buffer_map),  FUNCTION(enqueue_buffer_unmap), FUNCTION(enqueue_image_read),
    FUNCTION(enqueue_image_write), FUNCTION(enqueue_image_copy),   FUNCTION(enqueue_image_fill),
    FUNCTION(enqueue_graph),       FUNCTION(enqueue_graph_loop),   {0},
};
