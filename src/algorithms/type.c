#include "algorithms/type.h"

#include <string.h>

/* The unsigned ones come first, by size. */
static const struct type numbers[] = {
    {"uchar", NUMBER_UNSIGNED, 1, 1, "0", "UCHAR_MAX", 0},
    {"ushort", NUMBER_UNSIGNED, 2, 2, "0", "USHRT_MAX", 0},
    {"uint", NUMBER_UNSIGNED, 4, 4, "0", "UINT_MAX", 0},
    {"ulong", NUMBER_UNSIGNED, 8, 8, "0", "ULONG_MAX", 0},
    {"float", NUMBER_REAL, 4, 4, "-INFINITY", "INFINITY", 23},
    {"int", NUMBER_SIGNED, 4, 4, "INT_MIN", "INT_MAX", 0},
    {"double", NUMBER_REAL, 8, 8, "-INFINITY", "INFINITY", 52},
    {"long", NUMBER_SIGNED, 8, 8, "LONG_MIN", "LONG_MAX", 0},
    {"half", NUMBER_REAL, 2, 2, "-INFINITY", "INFINITY", 10},
    {"short", NUMBER_SIGNED, 2, 2, "SHRT_MIN", "SHRT_MAX", 0},
    {"char", NUMBER_SIGNED, 1, 1, "CHAR_MIN", "CHAR_MAX", 0},
};

static bool find_number(const char *name, size_t length, struct type *type)
{
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        const char *own = numbers[i].name;
        if (*own == *name && strncmp(own, name, length) == 0 && !own[length]) {
            *type = numbers[i];
            return true;
        }
    }
    return false;
}

/* The compiler says what the type is, by describing a kernel's parameter that points to it. */
static gpc_status probe(const struct device *device, const char *name, const char *source,
                        struct type *type)
{
    struct recipe recipe = {PROGRAM_PROBE, .texts = {[TEXT_SOURCE] = source, [TEXT_TYPE] = name}};
    const struct program *program;
    gpc_status status = device_find_program(device, &recipe, &program);
    if (status == GPC_ERROR_BUILD && !source)
        return error_set(GPC_ERROR_INVALID_ARGUMENT,
                         "the type \"%s\" is not one of OpenCL C, and there is no `source`", name);
    if (status != GPC_OK)
        return error_prefix(status, "the type \"%s\"", name);
    gpc_param_info param = GPC_PARAM_INFO(), whole = GPC_PARAM_INFO();
    TRY(gpc_kernel_query_param(program->kernels[KERNEL_PROBE], 0, &param));
    TRY(gpc_kernel_query_param(program->kernels[KERNEL_PROBE], 1, &whole));
    /* The whole of an array is larger by more than the padding that an alignment can add. */
    if (param.alignment && whole.data_size > align_up(param.data_size, param.alignment))
        param = whole;
    if (find_number(param.resolved_type, strcspn(param.resolved_type, " "), type) &&
        type->size == param.data_size)
        return GPC_OK;
    if (param.data_size == 0 || param.alignment == 0)
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "the type \"%s\" has no size", name);
    if (param.data_size > TYPE_SIZE_LIMIT)
        return error_set(GPC_ERROR_LIMIT, "the type \"%s\" has %u bytes, and may have at most %d",
                         name, param.data_size, TYPE_SIZE_LIMIT);
    *type = (struct type){.name = name, .size = param.data_size, .alignment = param.alignment};
    return GPC_OK;
}

gpc_status type_find(const struct device *device, const char *name, const char *source,
                     struct type *type)
{
    if (!name || !*name)
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "it has no type");
    if (strchr(name, '*'))
        return error_set(GPC_ERROR_INVALID_ARGUMENT,
                         "the type \"%s\" is a pointer, and must be that of the elements", name);
    return find_number(name, strlen(name), type) ? GPC_OK : probe(device, name, source, type);
}

const struct type *type_unsigned(uint32_t size)
{
    return &numbers[__builtin_ctz(size)];
}

bool types_are_same(const struct type *a, const struct type *b)
{
    return strcmp(a->name, b->name) == 0;
}
