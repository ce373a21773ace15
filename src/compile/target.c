#include "compile/target.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

/* How well a program suits a device. Within a grade, a higher architecture wins. */
enum {
    RANK_NONE = 0,
    RANK_IF_THE_DRIVER_TAKES_IT = 100000,
    RANK_DRIVER_COMPILES = 200000,
    RANK_READY = 300000,
};

bool nvidia_architecture_parse(const char *name, struct nvidia_architecture *architecture)
{
    bool is_virtual = strncmp(name, "compute_", 8) == 0;
    if (!is_virtual && strncmp(name, "sm_", 3) != 0)
        return false;
    const char *digits = strchr(name, '_') + 1;
    size_t length = strspn(digits, "0123456789");
    const char *suffix = digits + length;
    *architecture =
        (struct nvidia_architecture){(unsigned)strtoul(digits, NULL, 10), *suffix, is_virtual};
    return length >= 2 && length <= 4 && *digits != '0' &&
           (!*suffix || strcmp(suffix, "a") == 0 || strcmp(suffix, "f") == 0);
}

gpc_status target_parse(struct reader name, struct target *target)
{
    *target = (struct target){.fp16 = true, .fp64 = true, .images = true, .sub_groups = true};
    char *lower = target->architecture;
    for (size_t i = 0; name.size < sizeof target->architecture && i < name.size; i++)
        lower[i] = (char)(name.data[i] | (name.data[i] >= 'A' && name.data[i] <= 'Z' ? 0x20 : 0));

    struct nvidia_architecture nvidia;
    if (nvidia_architecture_parse(lower, &nvidia)) {
        target->family = TARGET_NVIDIA;
    } else if (strncmp(lower, "gfx", 3) == 0) {
        target->family = TARGET_AMD;
    } else if (strcmp(lower, "spirv") == 0 || strcmp(lower, "spir-v") == 0) {
        target->family = TARGET_SPIRV;
        *lower = '\0';
    } else if (strcmp(lower, "opencl") == 0 || strcmp(lower, "cpu") == 0) {
        target->family = TARGET_OPENCL;
        *lower = '\0';
    } else {
        return error_set(GPC_ERROR_INVALID_ARGUMENT,
                         "\"%.*s\" is not a target: they are like sm_90, compute_75, gfx90a, spirv "
                         "and opencl",
                         (int)min_u64(name.size, 100), name.data);
    }
    return GPC_OK;
}

const char *target_name(const struct target *target)
{
    if (target->family == TARGET_SPIRV)
        return "spirv";
    return target->family == TARGET_OPENCL ? "opencl" : target->architecture;
}

static unsigned rank_nvidia(const struct program *program, const struct target *target)
{
    struct nvidia_architecture code, device;
    if (!nvidia_architecture_parse(program->architecture, &code) ||
        !nvidia_architecture_parse(target->architecture, &device))
        return RANK_IF_THE_DRIVER_TAKES_IT;

    bool needs_same_major = !code.is_virtual || code.suffix;
    if (code.number > device.number || (code.suffix == 'a' && code.number != device.number) ||
        (needs_same_major && code.number / 10 != device.number / 10))
        return RANK_NONE;
    return (code.is_virtual ? RANK_DRIVER_COMPILES : RANK_READY) + 2 * code.number + !!code.suffix;
}

/* A target id is a processor and features, as in "gfx90a:sramecc+:xnack-". Code that does not name
 * a feature runs with it on or off. */
static unsigned rank_amd(const struct program *program, const struct target *target)
{
    const char *code = program->architecture, *device = target->architecture;
    if (!*code || strstr(code, "generic"))
        return RANK_IF_THE_DRIVER_TAKES_IT;
    size_t length = strcspn(code, ":");
    if (length != strcspn(device, ":") || strncmp(code, device, length) != 0)
        return RANK_NONE;

    static const char *const opposites[][2] = {
        {"xnack+", "xnack-"},
        {"xnack-", "xnack+"},
        {"sramecc+", "sramecc-"},
        {"sramecc-", "sramecc+"},
    };
    for (size_t i = 0; i < COUNT_OF(opposites); i++)
        if (strstr(code, opposites[i][0]) && strstr(device, opposites[i][1]))
            return RANK_NONE;
    return RANK_READY + (unsigned)strlen(code);
}

static unsigned rank(const struct program *program, const struct target *target)
{
    bool needs_fp64 = program->flags & PROGRAM_NEEDS_FP64;
    bool is_opencl = target->family == TARGET_OPENCL, is_spirv = target->family == TARGET_SPIRV;
    if (needs_fp64 && !target->fp64)
        return RANK_NONE;

    switch (program->binary.format) {
    case BINARY_CUBIN:
    case BINARY_PTX:
    case BINARY_FATBIN:
        return target->family == TARGET_NVIDIA ? rank_nvidia(program, target) : RANK_NONE;
    case BINARY_CODE_OBJECT:
        return target->family == TARGET_AMD ? rank_amd(program, target) : RANK_NONE;
    case BINARY_SPIRV:
        if (is_opencl)
            return RANK_IF_THE_DRIVER_TAKES_IT + needs_fp64;
        return is_spirv ? RANK_DRIVER_COMPILES + needs_fp64 : RANK_NONE;
    case BINARY_OPENCL_C:
        return is_opencl ? RANK_DRIVER_COMPILES : RANK_NONE;
    default:
        return is_opencl || is_spirv ? RANK_READY : RANK_NONE;
    }
}

void program_describe(const struct program *program, struct writer *text)
{
    static const char *const formats[] = {
        [BINARY_CUBIN] = "an NVIDIA cubin",
        [BINARY_PTX] = "NVIDIA PTX",
        [BINARY_FATBIN] = "an NVIDIA fatbin",
        [BINARY_CODE_OBJECT] = "an AMD code object",
        [BINARY_SPIRV] = "SPIR-V",
        [BINARY_OPENCL_C] = "source for OpenCL drivers",
        [BINARY_NATIVE] = "data that is not text, taken for a driver's own binary",
    };
    enum binary_format format = program->binary.format;
    if (format == BINARY_NATIVE && *program->architecture)
        format = strncmp(program->architecture, "gfx", 3) == 0 ? BINARY_CODE_OBJECT : BINARY_PTX;
    write_format(text, "%s", formats[format]);
    if (*program->architecture)
        write_format(text, " for %s", program->architecture);
    if (program->flags & PROGRAM_NEEDS_FP64)
        write_format(text, " that needs fp64");
}

static gpc_status refuse_all(const struct target *target, const struct program_list *list)
{
    struct writer held = {0};
    for (uint32_t i = 0; i < list->count; i++) {
        write_format(&held, "%s", i == 0 ? "" : i + 1 < list->count ? ", " : " and ");
        program_describe(&list->items[i], &held);
    }
    TRY(writer_finish(&held));
    error_write(0, "the device needs code for %s%s, and this holds %s", target_name(target),
                target->fp64 ? "" : " without fp64", list->count ? held.data : "none");
    free(held.data);
    return GPC_ERROR_INVALID_BINARY;
}

static int compare_ranks(const void *a, const void *b, void *target)
{
    return (int)rank(b, target) - (int)rank(a, target);
}

gpc_status target_select(const struct target *target, struct program_list *list)
{
    if (list->count > 1)
        qsort_r(list->items, list->count, sizeof *list->items, compare_ranks, (void *)target);
    if (!list->count || rank(&list->items[0], target) == RANK_NONE)
        return refuse_all(target, list);
    while (rank(&list->items[list->count - 1], target) == RANK_NONE)
        program_clear(&list->items[--list->count]);
    return GPC_OK;
}
