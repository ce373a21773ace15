/* Building and compiling. Both happen in the calling thread, which also calls the callback. */
#include "kernel.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* OpenCL asks for less precision than the library gives by default. The library's kernels see
 * version 1.2, and here they must see the platform's. */
#define OWN_OPTIONS "-cl-gpucompute-opencl-precision -U__OPENCL_VERSION__ -D__OPENCL_VERSION__=300"

/* The arguments of clBuildProgram or clCompileProgram. */
struct request {
    cl_uint device_count;
    const cl_device_id *devices;
    const char *options;
    build_callback notify;
    void *notify_data;
    bool compiles_only;
    const gpc_header *headers;
    size_t header_count;
};

static const struct build_errors build_errors = {
    CL_INVALID_BUILD_OPTIONS, CL_COMPILER_NOT_AVAILABLE, CL_BUILD_PROGRAM_FAILURE};
static const struct build_errors compile_errors = {
    CL_INVALID_COMPILER_OPTIONS, CL_COMPILER_NOT_AVAILABLE, CL_COMPILE_PROGRAM_FAILURE};

static cl_int error_of(gpc_status status, const struct build_errors *errors)
{
    switch (status) {
    case GPC_OK:
    case GPC_ERROR_OUT_OF_HOST_MEMORY:
        return code_of(status);
    case GPC_ERROR_INVALID_ARGUMENT:
        return errors->options;
    case GPC_ERROR_UNAVAILABLE:
        return errors->unavailable;
    default:
        return errors->failure;
    }
}

/* The compiler's warnings, or the last error without the name of the gpc_ call. */
static const char *log_of(gpc_status status, const struct code *code)
{
    if (status == GPC_ERROR_OUT_OF_HOST_MEMORY)
        return "out of host memory";
    if (status != GPC_OK) {
        const char *error = gpc_last_error(), *colon = strchr(error, ':');
        return colon && strncmp(error, "gpc_", 4) == 0 ? colon + 1 + strspn(colon + 1, " \n")
                                                       : error;
    }
    gpc_module_info info = GPC_MODULE_INFO();
    bool has_log = code->type != CL_PROGRAM_BINARY_TYPE_LIBRARY &&
                   gpc_module_query(code->modules[0], &info) == GPC_OK;
    return has_log ? info.log : "";
}

cl_int build_end(cl_program program, struct build *build, gpc_status status, struct code *code,
                 const struct build_errors *errors)
{
    char *log = strdup(log_of(status, code));
    if (status != GPC_OK)
        code_clear(code);

    pthread_mutex_lock(&program->lock);
    struct code old = build->code;
    build->code = *code;
    free(build->log);
    build->log = log;
    build->status = status == GPC_OK ? CL_BUILD_SUCCESS : CL_BUILD_ERROR;
    if (status != GPC_OK && log)
        report(program->context, "%s", log);
    pthread_mutex_unlock(&program->lock);
    code_clear(&old);
    return error_of(status, errors);
}

static gpc_status compile(gpc_device *device, const char *source, const struct request *request,
                          struct code *code)
{
    char *options;
    if (asprintf(&options, OWN_OPTIONS " %s", request->options) < 0)
        return GPC_ERROR_OUT_OF_HOST_MEMORY;
    gpc_module *module;
    gpc_status status = gpc_module_create(
        device,
        &GPC_MODULE_DESC(.flags = request->compiles_only ? GPC_MODULE_RELOCATABLE : 0,
                         .code = source, .options = options, .headers = request->headers,
                         .header_count = request->header_count, .language = GPC_LANGUAGE_OPENCL_C),
        &module);
    free(options);
    code->type = request->compiles_only ? CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT
                                        : CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
    return status == GPC_OK ? code_add(code, module) : status;
}

/* Programs such as hashcat compile one object and link it alone. An object keeps every function,
 * for others to call, and that can take a hundred times as long to build as what its kernels need.
 * So a source that is a whole program is built as one, and again only if it is needed as an object.
 * All that are linked from it share that module, so it must have no variables. */
static bool compiles_whole(gpc_device *device, const char *source, const struct request *request,
                           struct code *code)
{
    if (!request->compiles_only || request->header_count)
        return false;
    gpc_module_info info = GPC_MODULE_INFO();
    if (compile(device, source, &(struct request){.options = request->options}, code) != GPC_OK ||
        gpc_module_query(code->modules[0], &info) != GPC_OK || info.kernel_count == 0 ||
        info.variable_size > 0) {
        code_clear(code);
        return false;
    }
    code->type = CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT;
    code->is_whole = true;
    return true;
}

cl_int build_make_linkable(cl_program program, struct build *build)
{
    if (!build->code.is_whole || build->status == CL_BUILD_IN_PROGRESS)
        return CL_SUCCESS;
    if (!build->options)
        return REFUSE_NO_MEMORY(program->context);
    struct code object = {0};
    struct request request = {.options = build->options, .compiles_only = true};
    gpc_device *device = program->context->native_devices[build->device_index];
    TRY(translate(program->context, compile(device, program->source, &request, &object)));
    code_clear(&build->code);
    build->code = object;
    return CL_SUCCESS;
}

/* Nobody else changes a build that is in progress, so its code is read without the lock. */
static cl_int run(cl_program program, struct build *build, const struct request *request)
{
    struct code code = {.type = build->code.type};
    gpc_status status;
    if (program->source) {
        gpc_device *device = program->context->native_devices[build->device_index];
        status = compiles_whole(device, program->source, request, &code)
                     ? GPC_OK
                     : compile(device, program->source, request, &code);
    } else if (code.type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE) {
        gpc_module_retain(build->code.modules[0]);
        status = code_add(&code, build->code.modules[0]);
    } else {
        status = code_link(&build->code, &code);
    }
    return build_end(program, build, status, &code,
                     request->compiles_only ? &compile_errors : &build_errors);
}

/* To build for a device is to build for its sub-devices too. */
static bool is_for(const struct build *build, cl_device_id listed)
{
    for (cl_device_id device = build->device; device; device = device->parent)
        if (device == listed)
            return true;
    return false;
}

static bool has_build_for(cl_program program, cl_device_id listed)
{
    for (cl_uint i = 0; i < program->build_count; i++)
        if (is_for(&program->builds[i], listed))
            return true;
    return false;
}

static bool is_requested(const struct request *request, const struct build *build)
{
    for (cl_uint i = 0; i < request->device_count; i++)
        if (is_for(build, request->devices[i]))
            return true;
    return request->device_count == 0;
}

/* Under the lock. */
static cl_int begin(cl_program program, const struct request *request)
{
    cl_context context = program->context;
    if (program->kernel_count)
        return REFUSE(context, CL_INVALID_OPERATION, "the program still has %zu kernel objects",
                      program->kernel_count);
    struct build *end = program->builds + program->build_count;
    for (const struct build *build = program->builds; build < end; build++) {
        if (is_requested(request, build) && build->status == CL_BUILD_IN_PROGRESS)
            return REFUSE(context, CL_INVALID_OPERATION, "the program is already being built");
        if (is_requested(request, build) && !program->source && !build->code.count)
            return REFUSE(context, CL_INVALID_BINARY, "the program's binary has failed to build");
    }

    definitions_clear(program);
    for (struct build *build = program->builds; build < end; build++) {
        if (!is_requested(request, build))
            continue;
        build->status = CL_BUILD_IN_PROGRESS;
        free(build->options);
        build->options = strdup(request->options);
    }
    return CL_SUCCESS;
}

/* Builds for every device, so that each has a log, and gives the first error. */
static cl_int serve(cl_program program, const struct request *request)
{
    TRY(check_list(program->context, "device_list", request->device_count, request->devices));
    TRY(check_callback(program->context, request->notify, request->notify_data));
    for (cl_uint i = 0; i < request->device_count; i++)
        if (!has_build_for(program, request->devices[i]))
            return REFUSE(program->context, CL_INVALID_DEVICE, "device %u is not the program's", i);

    pthread_mutex_lock(&program->lock);
    cl_int status = begin(program, request);
    pthread_mutex_unlock(&program->lock);
    TRY(status);

    for (cl_uint i = 0; i < program->build_count; i++) {
        struct build *build = &program->builds[i];
        cl_int own = is_requested(request, build) ? run(program, build, request) : CL_SUCCESS;
        status = status == CL_SUCCESS ? own : status;
    }
    if (request->notify)
        request->notify(program, request->notify_data);
    return status;
}

cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                      const char *options, build_callback pfn_notify, void *user_data)
{
    ENTER();
    TRY(object_check(program, KIND_PROGRAM));
    if (program->origin == FROM_LINKING)
        return REFUSE(program->context, CL_INVALID_OPERATION, "the program was made by linking");
    return serve(program, &(struct request){num_devices, device_list, options ? options : "",
                                            pfn_notify, user_data, .compiles_only = false});
}

static cl_int list_headers(cl_context context, cl_uint count, const cl_program *programs,
                           const char **names, gpc_header *headers)
{
    for (cl_uint i = 0; i < count; i++) {
        if (!object_is(programs[i], KIND_PROGRAM) || !programs[i]->source)
            return REFUSE(context, CL_INVALID_PROGRAM, "header %u is no program with source", i);
        if (!names[i] || !*names[i])
            return REFUSE(context, CL_INVALID_VALUE, "header %u has no name", i);
        headers[i] = (gpc_header){names[i], programs[i]->source};
    }
    return CL_SUCCESS;
}

cl_int clCompileProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                        const char *options, cl_uint num_input_headers,
                        const cl_program *input_headers, const char **header_include_names,
                        build_callback pfn_notify, void *user_data)
{
    ENTER();
    TRY(object_check(program, KIND_PROGRAM));
    cl_context context = program->context;
    TRY(check_list(context, "input_headers", num_input_headers, input_headers));
    TRY(check_list(context, "header_include_names", num_input_headers, header_include_names));
    if (!program->source)
        return REFUSE(context, CL_INVALID_OPERATION, "the program has no source");

    gpc_header *headers = calloc((size_t)num_input_headers + 1, sizeof *headers);
    if (!headers)
        return REFUSE_NO_MEMORY(context);
    cl_int status =
        list_headers(context, num_input_headers, input_headers, header_include_names, headers);
    if (status == CL_SUCCESS)
        status = serve(program, &(struct request){num_devices, device_list, options ? options : "",
                                                  pfn_notify, user_data, .compiles_only = true,
                                                  headers, num_input_headers});
    free(headers);
    return status;
}
