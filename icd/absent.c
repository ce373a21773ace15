/* Optional features that the driver lacks: pipes, queues on devices, and sharing with OpenGL and
 * EGL. A loader calls whatever is in the dispatch table, so each function has to be there and give
 * the error that OpenCL lays down. Their other parameters mean nothing here. */
#include "queue.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

static cl_int refuse_in(cl_context context, cl_int code, const char *feature)
{
    TRY(object_check(context, KIND_CONTEXT));
    return REFUSE(context, code, "this driver does not have %s", feature);
}

cl_mem clCreatePipe(cl_context context, cl_mem_flags flags, cl_uint packet_size, cl_uint packets,
                    const cl_pipe_properties *properties, cl_int *error)
{
    ENTER();
    return object_deliver(NULL, refuse_in(context, CL_INVALID_OPERATION, "pipes"), error);
}

cl_int clGetPipeInfo(cl_mem pipe, cl_pipe_info name, size_t room, void *value, size_t *size)
{
    return CL_INVALID_MEM_OBJECT;
}

cl_int clSetDefaultDeviceCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue queue)
{
    ENTER();
    TRY(object_check(context, KIND_CONTEXT));
    cl_uint index;
    TRY(context_find_device(context, device, &index));
    return refuse_in(context, CL_INVALID_OPERATION, "queues on devices");
}

/* OpenCL 1.1 took this function back. */
cl_int clSetCommandQueueProperty(cl_command_queue queue, cl_command_queue_properties properties,
                                 cl_bool enable, cl_command_queue_properties *old)
{
    ENTER();
    TRY(object_check(queue, KIND_QUEUE));
    return REFUSE(queue->context, CL_INVALID_OPERATION,
                  "the properties of a queue cannot be changed");
}

/* No context can have been made from one of OpenGL. */
static void *refuse_sharing(cl_context context, cl_int *error)
{
    return object_deliver(NULL, refuse_in(context, CL_INVALID_CONTEXT, "sharing with graphics"),
                          error);
}

cl_mem clCreateFromGLBuffer(cl_context context, cl_mem_flags flags, cl_GLuint name, cl_int *error)
{
    ENTER();
    return refuse_sharing(context, error);
}

cl_mem clCreateFromGLTexture(cl_context context, cl_mem_flags flags, cl_GLenum target,
                             cl_GLint level, cl_GLuint name, cl_int *error)
{
    ENTER();
    return refuse_sharing(context, error);
}

cl_event clCreateEventFromGLsyncKHR(cl_context context, cl_GLsync sync, cl_int *error)
{
    ENTER();
    return refuse_sharing(context, error);
}

cl_mem clCreateFromEGLImageKHR(cl_context context, CLeglDisplayKHR display, CLeglImageKHR image,
                               cl_mem_flags flags, const cl_egl_image_properties_khr *properties,
                               cl_int *error)
{
    ENTER();
    return refuse_sharing(context, error);
}

cl_event clCreateEventFromEGLSyncKHR(cl_context context, CLeglSyncKHR sync, CLeglDisplayKHR display,
                                     cl_int *error)
{
    ENTER();
    return refuse_sharing(context, error);
}

cl_int clEnqueueAcquireGLObjects(cl_command_queue queue, cl_uint mem_count, const cl_mem *mems,
                                 cl_uint count, const cl_event *wait_list, cl_event *event)
{
    return object_is(queue, KIND_QUEUE) ? CL_INVALID_CONTEXT : CL_INVALID_COMMAND_QUEUE;
}

cl_int clGetGLObjectInfo(cl_mem mem, cl_gl_object_type *type, cl_GLuint *name)
{
    return object_is(mem, KIND_MEM) ? CL_INVALID_GL_OBJECT : CL_INVALID_MEM_OBJECT;
}

cl_int clGetGLTextureInfo(cl_mem mem, cl_gl_texture_info name, size_t room, void *value,
                          size_t *size)
{
    return clGetGLObjectInfo(mem, NULL, NULL);
}

cl_int clGetGLContextInfoKHR(const cl_context_properties *properties, cl_gl_context_info name,
                             size_t room, void *value, size_t *size)
{
    return CL_INVALID_OPERATION;
}

/* The extension that OpenCL 1.2's sub-devices replaced. */
cl_int clCreateSubDevicesEXT(cl_device_id device,
                             const cl_device_partition_property_ext *properties, cl_uint room,
                             cl_device_id *parts, cl_uint *count)
{
    return object_is(device, KIND_DEVICE) ? CL_INVALID_VALUE : CL_INVALID_DEVICE;
}
