/* Linking. A library only collects compiled objects, which are linked when it is used. */
#include "program.h"

#include <stdlib.h>
#include <string.h>

#define SPACES " \t\r\n"

static const struct build_errors link_errors = {CL_INVALID_LINKER_OPTIONS, CL_LINKER_NOT_AVAILABLE,
                                                CL_LINK_PROGRAM_FAILURE};

static bool word_is(const char *word, size_t length, const char *text)
{
    return length == strlen(text) && strncmp(word, text, length) == 0;
}

/* The options that start with -cl- only permit something, and the objects are compiled already. */
static cl_int read_options(cl_context context, const char *options, bool *makes_library)
{
    bool enables_options = false;
    for (const char *word = options; *(word += strspn(word, SPACES));) {
        size_t length = strcspn(word, SPACES);
        if (word_is(word, length, "-create-library"))
            *makes_library = true;
        else if (word_is(word, length, "-enable-link-options"))
            enables_options = true;
        else if (strncmp(word, "-cl-", strlen("-cl-")) != 0 && !word_is(word, length, "-g"))
            return REFUSE(context, CL_INVALID_LINKER_OPTIONS, "'%.*s' is not a linker option",
                          (int)length, word);
        word += length;
    }
    if (enables_options && !*makes_library)
        return REFUSE(context, CL_INVALID_LINKER_OPTIONS,
                      "-enable-link-options needs -create-library");
    return CL_SUCCESS;
}

gpc_status code_link(const struct code *objects, struct code *executable)
{
    executable->type = CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
    if (objects->is_whole) {
        gpc_module_retain(objects->modules[0]);
        return code_add(executable, objects->modules[0]);
    }
    gpc_module *linked;
    gpc_status status = gpc_module_link(objects->modules, objects->count, &linked);
    return status == GPC_OK ? code_add(executable, linked) : status;
}

/* Under the input's lock. Adds nothing if the input has no object or library for the device. It is
 * `alone` if it is to become an executable by itself. */
static cl_int add_objects(cl_program input, cl_device_id device, bool alone, struct code *objects)
{
    struct build *build = program_find_build(input, device);
    if (build && build->status == CL_BUILD_IN_PROGRESS)
        return REFUSE(input->context, CL_INVALID_OPERATION, "an input is still being built");
    if (!build || build->code.type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE)
        return CL_SUCCESS;
    if (!alone)
        TRY(build_make_linkable(input, build));
    objects->is_whole = build->code.is_whole;
    for (size_t i = 0; i < build->code.count; i++) {
        gpc_module_retain(build->code.modules[i]);
        if (code_add(objects, build->code.modules[i]) != GPC_OK)
            return REFUSE_NO_MEMORY(input->context);
    }
    return CL_SUCCESS;
}

/* Makes the build a library of all the inputs. It stays empty if none is compiled for its device.
 */
static cl_int collect(cl_context context, cl_uint count, const cl_program *inputs,
                      bool stays_library, struct build *build)
{
    cl_uint compiled = 0;
    for (cl_uint i = 0; i < count; i++) {
        size_t before = build->code.count;
        pthread_mutex_lock(&inputs[i]->lock);
        cl_int status =
            add_objects(inputs[i], build->device, count == 1 && !stays_library, &build->code);
        pthread_mutex_unlock(&inputs[i]->lock);
        TRY(status);
        compiled += build->code.count > before;
    }
    if (compiled && compiled < count)
        return REFUSE(context, CL_INVALID_OPERATION,
                      "only %u of the %u inputs are compiled objects or libraries for %s", compiled,
                      count, build->device->info->name);
    if (compiled)
        build->code.type = CL_PROGRAM_BINARY_TYPE_LIBRARY;
    return CL_SUCCESS;
}

static cl_int create_library(cl_context context, cl_uint device_count, const cl_device_id *devices,
                             cl_uint count, const cl_program *inputs, bool stays_library,
                             cl_program *library)
{
    TRY(check_list(context, "device_list", device_count, devices));
    if (!count || !inputs)
        return REFUSE(context, CL_INVALID_VALUE, "there are no input programs");
    for (cl_uint i = 0; i < count; i++)
        if (!object_is(inputs[i], KIND_PROGRAM) || inputs[i]->context != context)
            return REFUSE(context, CL_INVALID_PROGRAM, "input %u is no program of the context", i);

    TRY(program_create(context, FROM_LINKING, device_count, devices, library));
    bool has_code = false;
    for (cl_uint i = 0; i < (*library)->build_count; i++) {
        TRY(collect(context, count, inputs, stays_library, &(*library)->builds[i]));
        has_code |= (*library)->builds[i].code.count > 0;
    }
    if (!has_code)
        return REFUSE(context, CL_INVALID_OPERATION, "no input is a compiled object or a library");
    return CL_SUCCESS;
}

/* Ends each build of a new library, and gives the first error. */
static cl_int finish(cl_program program, const char *options, bool stays_library)
{
    cl_int status = CL_SUCCESS;
    for (struct build *build = program->builds; build < program->builds + program->build_count;
         build++) {
        if (!build->code.count)
            continue;
        build->options = strdup(options);
        build->status = CL_BUILD_SUCCESS;
        if (stays_library)
            continue;
        struct code linked = {0};
        cl_int own =
            build_end(program, build, code_link(&build->code, &linked), &linked, &link_errors);
        status = status == CL_SUCCESS ? own : status;
    }
    return status;
}

cl_program clLinkProgram(cl_context context, cl_uint num_devices, const cl_device_id *device_list,
                         const char *options, cl_uint num_input_programs,
                         const cl_program *input_programs, build_callback pfn_notify,
                         void *user_data, cl_int *errcode_ret)
{
    ENTER();
    options = options ? options : "";
    cl_program program = NULL;
    bool makes_library = false;
    cl_int status = object_check(context, KIND_CONTEXT);
    if (status == CL_SUCCESS)
        status = check_callback(context, pfn_notify, user_data);
    if (status == CL_SUCCESS)
        status = read_options(context, options, &makes_library);
    if (status == CL_SUCCESS)
        status = create_library(context, num_devices, device_list, num_input_programs,
                                input_programs, makes_library, &program);
    if (status != CL_SUCCESS)
        return object_deliver(program, status, errcode_ret);

    /* The program is given out even if it fails to link, since it holds the log. */
    status = finish(program, options, makes_library);
    if (pfn_notify)
        pfn_notify(program, user_data);
    if (errcode_ret)
        *errcode_ret = status;
    return program;
}
