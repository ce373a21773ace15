/* Finding a kernel on each device of a program. */
#include "kernel.h"

#include <stdlib.h>
#include <string.h>

static void destroy(cl_context context, struct definition *definition)
{
    for (cl_uint i = 0; i < context->device_count; i++)
        gpc_kernel_release(definition->on[i].native);
    free(definition->params);
    free(definition);
}

void definitions_clear(cl_program program)
{
    while (program->definitions) {
        struct definition *first = program->definitions;
        program->definitions = first->next;
        destroy(program->context, first);
    }
}

static cl_int read_params(cl_context context, const struct compiled_kernel *kernel,
                          struct definition *definition)
{
    uint32_t count = kernel->info.param_count;
    if (count == GPC_PARAM_COUNT_UNKNOWN)
        return REFUSE(context, CL_INVALID_KERNEL_DEFINITION,
                      "the binary does not describe the parameters of \"%s\"", kernel->info.name);
    definition->info = &kernel->info;
    definition->params = calloc(count + 1, sizeof *definition->params);
    if (!definition->params)
        return REFUSE_NO_MEMORY(context);
    for (uint32_t i = 0; i < count; i++) {
        definition->params[i] = GPC_PARAM_INFO();
        TRY(translate(context, gpc_kernel_query_param(kernel->native, i, &definition->params[i])));
    }
    return CL_SUCCESS;
}

static bool has_same_params(const struct compiled_kernel *kernel,
                            const struct definition *definition)
{
    if (kernel->info.param_count != definition->info->param_count)
        return false;
    for (uint32_t i = 0; i < kernel->info.param_count; i++) {
        const gpc_param_info *first = &definition->params[i];
        gpc_param_info own = GPC_PARAM_INFO();
        if (gpc_kernel_query_param(kernel->native, i, &own) != GPC_OK)
            return false;
        bool both_known = own.kind != GPC_PARAM_UNKNOWN && first->kind != GPC_PARAM_UNKNOWN;
        if (both_known && (own.kind != first->kind || own.size != first->size))
            return false;
    }
    return true;
}

static cl_int add_device(cl_context context, const struct build *build, const char *name,
                         struct definition *definition)
{
    struct compiled_kernel *kernel = &definition->on[build->device_index];
    gpc_status status = gpc_kernel_create(build->code.modules[0], name, &kernel->native);
    if (status == GPC_ERROR_NOT_FOUND)
        return REFUSE(context,
                      definition->info ? CL_INVALID_KERNEL_DEFINITION : CL_INVALID_KERNEL_NAME,
                      "on %s: %s", build->device->info->name, gpc_last_error());
    TRY(translate(context, status));
    kernel->info = GPC_KERNEL_INFO();
    TRY(translate(context, gpc_kernel_query(kernel->native, &kernel->info)));
    if (!definition->info)
        return read_params(context, kernel, definition);
    if (!has_same_params(kernel, definition))
        return REFUSE(context, CL_INVALID_KERNEL_DEFINITION,
                      "the parameters of \"%s\" differ between the program's devices", name);
    return CL_SUCCESS;
}

static cl_int define(cl_program program, const char *name, struct definition *definition)
{
    for (cl_uint i = 0; i < program->build_count; i++) {
        const struct build *build = &program->builds[i];
        if (build->status == CL_BUILD_IN_PROGRESS)
            return REFUSE(program->context, CL_INVALID_PROGRAM_EXECUTABLE,
                          "the program is being built");
        /* A list of devices may name one twice. */
        if (build_can_run(build) && !definition->on[build->device_index].native)
            TRY(add_device(program->context, build, name, definition));
    }
    return CL_SUCCESS;
}

cl_int definition_get(cl_program program, const char *name, const struct definition **definition)
{
    for (*definition = program->definitions; *definition; *definition = (*definition)->next)
        if (strcmp((*definition)->info->name, name) == 0)
            return CL_SUCCESS;

    cl_context context = program->context;
    TRY(program_describe_executable(program, &(gpc_module_info){0}));
    struct definition *made = calloc(1, sizeof *made + context->device_count * sizeof made->on[0]);
    if (!made)
        return REFUSE_NO_MEMORY(context);
    cl_int status = define(program, name, made);
    if (status != CL_SUCCESS) {
        destroy(context, made);
        return status;
    }
    made->next = program->definitions;
    *definition = program->definitions = made;
    return CL_SUCCESS;
}
