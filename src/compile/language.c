#include "compile/language.h"

#include "base/portable.h"
#include "compile/bytes.h"
#include "compile/opencl_c/prelude/prelude.h"

#include <string.h>

void intel_extensions(const struct target *target, struct extension_row rows[INTEL_EXTENSION_ROWS])
{
    const struct extension_row found[INTEL_EXTENSION_ROWS] = {
        {true,
         "cl_khr_byte_addressable_store cl_khr_global_int32_base_atomics "
         "cl_khr_global_int32_extended_atomics cl_khr_local_int32_base_atomics "
         "cl_khr_local_int32_extended_atomics cl_khr_int64_base_atomics "
         "cl_khr_int64_extended_atomics __opencl_c_int64 __opencl_c_atomic_order_acq_rel "
         "__opencl_c_atomic_order_seq_cst __opencl_c_atomic_scope_device "
         "__opencl_c_atomic_scope_all_devices __opencl_c_generic_address_space "
         "__opencl_c_program_scope_global_variables "
         "__opencl_c_work_group_collective_functions cl_ext_float_atomics "
         "__opencl_c_ext_fp32_global_atomic_add __opencl_c_ext_fp32_local_atomic_add "
         "__opencl_c_ext_fp32_global_atomic_min_max __opencl_c_ext_fp32_local_atomic_min_max"},
        {target->fp16, "cl_khr_fp16"},
        {target->fp64,
         "cl_khr_fp64 __opencl_c_fp64 __opencl_c_ext_fp64_global_atomic_add "
         "__opencl_c_ext_fp64_local_atomic_add __opencl_c_ext_fp64_global_atomic_min_max "
         "__opencl_c_ext_fp64_local_atomic_min_max"},
        [INTEL_IMAGE_ROW] = {target->images,
                             "cl_khr_3d_image_writes __opencl_c_3d_image_writes __opencl_c_images "
                             "__opencl_c_read_write_images"},
        {target->sub_groups,
         "cl_khr_subgroups __opencl_c_subgroups cl_intel_subgroups cl_intel_subgroups_char "
         "cl_intel_subgroups_short cl_intel_subgroups_long cl_intel_required_subgroup_size "
         "cl_khr_subgroup_extended_types cl_khr_subgroup_non_uniform_vote cl_khr_subgroup_ballot "
         "cl_khr_subgroup_non_uniform_arithmetic cl_khr_subgroup_shuffle "
         "cl_khr_subgroup_shuffle_relative cl_khr_subgroup_clustered_reduce"},
    };
    memcpy(rows, found, sizeof found);
}

static void add_names(struct writer *list, const char *names, size_t length)
{
    write_format(list, "%s%.*s", list->size ? " " : "", (int)length, names);
}

/* The translator's own macros are the list, so the two cannot disagree. */
static void add_predefined(struct writer *list, const char *prefix)
{
    static const char directive[] = "\n#define ";
    for (const char *name = prelude_macros(); (name = strstr(name, directive));) {
        name += strlen(directive);
        if (strncmp(name, prefix, strlen(prefix)) == 0)
            add_names(list, name, strcspn(name, " "));
    }
}

static void describe_translation(const struct target *target, gpc_device_info *info)
{
    info->half_arithmetic = info->float_arithmetic = info->double_arithmetic =
        GPC_FLOAT_SUBNORMALS | GPC_FLOAT_INFINITIES | GPC_FLOAT_ROUNDS_TO_NEAREST |
        GPC_FLOAT_DIRECTED_ROUNDING | GPC_FLOAT_FUSED_MULTIPLY_ADD | GPC_FLOAT_EXACT_DIVISION;
    if (target->family == TARGET_HOST)
        info->vector_size = strcmp(target->architecture, "x86-64-v4") == 0   ? 64
                            : strcmp(target->architecture, "x86-64-v3") == 0 ? 32
                                                                             : 16;
    /* Only the size of the arguments sets a limit, and an image is the largest of these. */
    info->max_constant_args = info->max_read_image_args = info->max_write_image_args =
        info->max_sampler_args =
            (uint32_t)min_u64(info->max_argument_size / sizeof(struct portable_image), 128);
}

gpc_status language_describe(const struct target *target, gpc_device_info *info)
{
    if (target->family == TARGET_OPENCL)
        return GPC_OK;
    struct writer list = {0};
    if (target->family == TARGET_SPIRV) {
        struct extension_row rows[INTEL_EXTENSION_ROWS];
        intel_extensions(target, rows);
        for (size_t i = 0; i < COUNT_OF(rows); i++)
            if (rows[i].present)
                add_names(&list, rows[i].names, strlen(rows[i].names));
    } else {
        add_predefined(&list, "cl_");
        add_predefined(&list, "__opencl_c_");
        describe_translation(target, info);
    }
    TRY(writer_finish(&list));
    info->extensions = (const char *)list.data;
    return GPC_OK;
}
