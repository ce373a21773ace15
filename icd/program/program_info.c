/* What a program and its builds say of themselves. */
#include "program.h"

#include <stdlib.h>
#include <string.h>

static cl_int answer_devices(cl_program program, const struct answer *answer)
{
    TRY(answer_size(answer, program->build_count * sizeof(cl_device_id)));
    for (cl_uint i = 0; answer->value && i < program->build_count; i++)
        ((cl_device_id *)answer->value)[i] = program->builds[i].device;
    return CL_SUCCESS;
}

static cl_int write_binary(cl_program program, struct build *build, unsigned char *out,
                           size_t *size)
{
    TRY(build_make_linkable(program, build));
    return translate(program->context, code_write(&build->code, out, size));
}

static cl_int answer_binary_sizes(cl_program program, const struct answer *answer)
{
    TRY(answer_size(answer, program->build_count * sizeof(size_t)));
    size_t *sizes = answer->value;
    for (cl_uint i = 0; sizes && i < program->build_count; i++)
        TRY(write_binary(program, &program->builds[i], NULL, &sizes[i]));
    return CL_SUCCESS;
}

static cl_int answer_binaries(cl_program program, const struct answer *answer)
{
    TRY(answer_size(answer, program->build_count * sizeof(unsigned char *)));
    unsigned char **places = answer->value;
    for (cl_uint i = 0; places && i < program->build_count; i++)
        if (places[i])
            TRY(write_binary(program, &program->builds[i], places[i], &(size_t){0}));
    return CL_SUCCESS;
}

static cl_int answer_kernel_names(const gpc_module_info *module, const struct answer *answer)
{
    size_t size = module->kernel_count ? 0 : 1;
    for (uint32_t i = 0; i < module->kernel_count; i++)
        size += strlen(module->kernel_names[i]) + 1;
    TRY(answer_size(answer, size));
    char *end = answer->value;
    if (end)
        *end = '\0';
    for (uint32_t i = 0; end && i < module->kernel_count; i++)
        end = stpcpy(stpcpy(end, i ? ";" : ""), module->kernel_names[i]);
    return CL_SUCCESS;
}

static cl_int describe_program(cl_program program, cl_program_info name,
                               const struct answer *answer)
{
    gpc_module_info module;
    switch (name) {
    case CL_PROGRAM_REFERENCE_COUNT:
        return ANSWER(answer, cl_uint, object_users(program));
    case CL_PROGRAM_CONTEXT:
        return ANSWER(answer, cl_context, program->context);
    case CL_PROGRAM_NUM_DEVICES:
        return ANSWER(answer, cl_uint, program->build_count);
    case CL_PROGRAM_DEVICES:
        return answer_devices(program, answer);
    case CL_PROGRAM_SOURCE:
        return answer_text(answer, program->source ? program->source : "");
    case CL_PROGRAM_IL:
        return answer_bytes(answer, NULL, 0);
    case CL_PROGRAM_BINARY_SIZES:
        return answer_binary_sizes(program, answer);
    case CL_PROGRAM_BINARIES:
        return answer_binaries(program, answer);
    case CL_PROGRAM_NUM_KERNELS:
        TRY(program_describe_executable(program, &module));
        return ANSWER(answer, size_t, module.kernel_count);
    case CL_PROGRAM_KERNEL_NAMES:
        TRY(program_describe_executable(program, &module));
        return answer_kernel_names(&module, answer);
    case CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT:
    case CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT:
        TRY(program_describe_executable(program, &module));
        return ANSWER(answer, cl_bool, CL_FALSE);
    default:
        return answer_unknown(answer, name);
    }
}

cl_int clGetProgramInfo(cl_program program, cl_program_info param_name, size_t param_value_size,
                        void *param_value, size_t *param_value_size_ret)
{
    ENTER();
    TRY(object_check(program, KIND_PROGRAM));
    struct answer answer = {program->context, param_value_size, param_value, param_value_size_ret};
    pthread_mutex_lock(&program->lock);
    cl_int status = describe_program(program, param_name, &answer);
    pthread_mutex_unlock(&program->lock);
    return status;
}

static cl_int answer_variable_size(const struct code *code, const struct answer *answer)
{
    size_t size = 0;
    for (size_t i = 0; i < code->count; i++) {
        gpc_module_info module = GPC_MODULE_INFO();
        TRY(translate(answer->context, gpc_module_query(code->modules[i], &module)));
        size += module.variable_size;
    }
    return ANSWER(answer, size_t, size);
}

static cl_int describe_build(const struct build *build, cl_program_build_info name,
                             const struct answer *answer)
{
    switch (name) {
    case CL_PROGRAM_BUILD_STATUS:
        return ANSWER(answer, cl_build_status, build->status);
    case CL_PROGRAM_BUILD_OPTIONS:
        return answer_text(answer, build->options ? build->options : "");
    case CL_PROGRAM_BUILD_LOG:
        return answer_text(answer, build->log ? build->log : "");
    case CL_PROGRAM_BINARY_TYPE:
        return ANSWER(answer, cl_program_binary_type, build->code.type);
    case CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE:
        return answer_variable_size(&build->code, answer);
    default:
        return answer_unknown(answer, name);
    }
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device,
                             cl_program_build_info param_name, size_t param_value_size,
                             void *param_value, size_t *param_value_size_ret)
{
    ENTER();
    TRY(object_check(program, KIND_PROGRAM));
    const struct build *build = program_find_build(program, device);
    if (!build)
        return REFUSE(program->context, CL_INVALID_DEVICE, "the device is not the program's");
    struct answer answer = {program->context, param_value_size, param_value, param_value_size_ret};
    pthread_mutex_lock(&program->lock);
    cl_int status = describe_build(build, param_name, &answer);
    pthread_mutex_unlock(&program->lock);
    return status;
}
