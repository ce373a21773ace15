/* A program's binary: a header, and then the size and the bundle of each of its modules. A bundle
 * has a checksum and names its device, so the library refuses one that is damaged or foreign. */
#include "program.h"

#include <string.h>

struct header {
    char magic[8];
    uint32_t type; /* a cl_program_binary_type */
    uint32_t count;
};

#define MAGIC                                                                                      \
    {                                                                                              \
        'G', 'P', 'C', 'p', 'r', 'o', 'g', '1'                                                     \
    }

static void put(unsigned char *out, size_t *size, const void *bytes, size_t count)
{
    if (out)
        memcpy(out + *size, bytes, count);
    *size += count;
}

gpc_status code_write(const struct code *code, unsigned char *out, size_t *size)
{
    *size = 0;
    if (code->count)
        put(out, size, &(struct header){MAGIC, code->type, (uint32_t)code->count},
            sizeof(struct header));
    for (size_t i = 0; i < code->count; i++) {
        const void *bundle;
        size_t length;
        gpc_status status =
            gpc_module_get_binary(code->modules[i], GPC_BINARY_BUNDLE, &bundle, &length);
        if (status != GPC_OK)
            return status;
        put(out, size, &(uint64_t){length}, sizeof(uint64_t));
        put(out, size, bundle, length);
    }
    return GPC_OK;
}

static bool header_is_valid(const struct header *header)
{
    if (memcmp(header->magic, (const char[])MAGIC, sizeof header->magic) != 0)
        return false;
    if (header->type == CL_PROGRAM_BINARY_TYPE_LIBRARY)
        return header->count > 0;
    return header->count == 1 && (header->type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE ||
                                  header->type == CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
}

static cl_int load(cl_context context, struct build *build, const unsigned char *bytes, size_t size)
{
    if (!bytes || !size)
        return REFUSE(context, CL_INVALID_VALUE, "a binary is NULL or has a length of 0");
    struct header header = {0};
    if (size >= sizeof header)
        memcpy(&header, bytes, sizeof header);
    if (!header_is_valid(&header))
        return REFUSE(context, CL_INVALID_BINARY, "the binary was not made by this platform");

    build->code.type = header.type;
    uint32_t flags = header.type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE ? 0 : GPC_MODULE_RELOCATABLE;
    for (size_t at = sizeof header; build->code.count < header.count;) {
        uint64_t length = 0;
        if (size - at >= sizeof length)
            memcpy(&length, bytes + at, sizeof length);
        at += sizeof length;
        if (!length || length > size - at)
            return REFUSE(context, CL_INVALID_BINARY, "the binary is cut short");

        gpc_module *module;
        gpc_status status = gpc_module_create(
            context->native_devices[build->device_index],
            &GPC_MODULE_DESC(.flags = flags, .code = bytes + at, .size = length), &module);
        if (status != GPC_OK)
            return translate(context, status) == CL_OUT_OF_HOST_MEMORY ? CL_OUT_OF_HOST_MEMORY
                                                                       : CL_INVALID_BINARY;
        if (code_add(&build->code, module) != GPC_OK)
            return REFUSE_NO_MEMORY(context);
        at += length;
    }
    return CL_SUCCESS;
}

static cl_int create_from_binaries(cl_context context, cl_uint count, const cl_device_id *devices,
                                   const size_t *lengths, const unsigned char **binaries,
                                   cl_int *statuses, cl_program *program)
{
    TRY(object_check(context, KIND_CONTEXT));
    if (!count || !devices || !lengths || !binaries)
        return REFUSE(context, CL_INVALID_VALUE, "there are no devices, lengths or binaries");
    TRY(program_create(context, FROM_BINARIES, count, devices, program));
    cl_int status = CL_SUCCESS;
    for (cl_uint i = 0; i < count; i++) {
        cl_int own = load(context, &(*program)->builds[i], binaries[i], lengths[i]);
        if (statuses)
            statuses[i] = own;
        status = status == CL_SUCCESS ? own : status;
    }
    return status;
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint num_devices,
                                     const cl_device_id *device_list, const size_t *lengths,
                                     const unsigned char **binaries, cl_int *binary_status,
                                     cl_int *errcode_ret)
{
    ENTER();
    cl_program program = NULL;
    cl_int status = create_from_binaries(context, num_devices, device_list, lengths, binaries,
                                         binary_status, &program);
    return object_deliver(program, status, errcode_ret);
}
