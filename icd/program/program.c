/* Making programs from source, and what all programs share. */
#include "kernel.h"

#include <stdlib.h>
#include <string.h>

gpc_status code_add(struct code *code, gpc_module *module)
{
    gpc_module **modules = reallocarray(code->modules, code->count + 1, sizeof(gpc_module *));
    if (!modules) {
        gpc_module_release(module);
        return GPC_ERROR_OUT_OF_HOST_MEMORY;
    }
    code->modules = modules;
    code->modules[code->count++] = module;
    return GPC_OK;
}

void code_clear(struct code *code)
{
    for (size_t i = 0; i < code->count; i++)
        gpc_module_release(code->modules[i]);
    free(code->modules);
    *code = (struct code){.type = CL_PROGRAM_BINARY_TYPE_NONE};
}

cl_int check_list(cl_context context, const char *name, cl_uint count, const void *list)
{
    if (!count != !list)
        return REFUSE(context, CL_INVALID_VALUE, "%s is %sNULL, and its count is %u", name,
                      list ? "not " : "", count);
    return CL_SUCCESS;
}

cl_int check_callback(cl_context context, build_callback notify, const void *data)
{
    if (data && !notify)
        return REFUSE(context, CL_INVALID_VALUE, "there is user_data, but no callback");
    return CL_SUCCESS;
}

static void destroy(void *object)
{
    cl_program program = object;
    definitions_clear(program);
    for (cl_uint i = 0; i < program->build_count; i++) {
        code_clear(&program->builds[i].code);
        free(program->builds[i].options);
        free(program->builds[i].log);
    }
    free(program->builds);
    free(program->source);
    pthread_mutex_destroy(&program->lock);
    object_unref(program->context);
}

cl_int program_create(cl_context context, enum origin origin, cl_uint count,
                      const cl_device_id *devices, cl_program *program)
{
    cl_program made = *program = OBJECT_CREATE(struct _cl_program, KIND_PROGRAM, destroy);
    if (!made)
        return REFUSE_NO_MEMORY(context);
    made->lock = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
    made->context = object_ref(context);
    made->origin = origin;
    if (!devices) {
        count = context->device_count;
        devices = context->devices;
    }
    made->builds = calloc(count, sizeof *made->builds);
    if (!made->builds)
        return REFUSE_NO_MEMORY(context);
    made->build_count = count;
    for (cl_uint i = 0; i < count; i++) {
        made->builds[i] = (struct build){.device = devices[i], .status = CL_BUILD_NONE};
        TRY(context_find_device(context, devices[i], &made->builds[i].device_index));
    }
    return CL_SUCCESS;
}

struct build *program_find_build(cl_program program, cl_device_id device)
{
    for (cl_uint i = 0; i < program->build_count; i++)
        if (program->builds[i].device == device)
            return &program->builds[i];
    return NULL;
}

cl_int program_describe_executable(cl_program program, gpc_module_info *info)
{
    *info = GPC_MODULE_INFO();
    for (cl_uint i = 0; i < program->build_count; i++)
        if (build_can_run(&program->builds[i]))
            return translate(program->context,
                             gpc_module_query(program->builds[i].code.modules[0], info));
    return REFUSE(program->context, CL_INVALID_PROGRAM_EXECUTABLE,
                  "the program has not been built for any device");
}

/* Programs often count a string's NUL in its length. */
static size_t length_of(const char **strings, const size_t *lengths, cl_uint index)
{
    return lengths && lengths[index] ? strnlen(strings[index], lengths[index])
                                     : strlen(strings[index]);
}

static cl_int create_from_source(cl_context context, cl_uint count, const char **strings,
                                 const size_t *lengths, cl_program *program)
{
    TRY(object_check(context, KIND_CONTEXT));
    if (!count || !strings)
        return REFUSE(context, CL_INVALID_VALUE, "there are no strings");
    size_t size = 1;
    for (cl_uint i = 0; i < count; i++) {
        if (!strings[i])
            return REFUSE(context, CL_INVALID_VALUE, "string %u is NULL", i);
        size += length_of(strings, lengths, i);
    }

    TRY(program_create(context, FROM_SOURCE, 0, NULL, program));
    char *end = (*program)->source = calloc(size, 1);
    if (!end)
        return REFUSE_NO_MEMORY(context);
    for (cl_uint i = 0; i < count; i++)
        end = mempcpy(end, strings[i], length_of(strings, lengths, i));
    return CL_SUCCESS;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *errcode_ret)
{
    ENTER();
    cl_program program = NULL;
    cl_int status = create_from_source(context, count, strings, lengths, &program);
    return object_deliver(program, status, errcode_ret);
}

cl_int clRetainProgram(cl_program program)
{
    return object_retain(program, KIND_PROGRAM);
}

cl_int clReleaseProgram(cl_program program)
{
    return object_release(program, KIND_PROGRAM);
}

/* Unloading is a hint, and the library's compilers stay loaded. */
cl_int clUnloadCompiler(void)
{
    return CL_SUCCESS;
}

cl_int clUnloadPlatformCompiler(cl_platform_id platform)
{
    return object_check(platform, KIND_PLATFORM);
}
