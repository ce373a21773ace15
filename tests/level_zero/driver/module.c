/* Modules and build logs. This driver's native binary is SPIR-V behind an ELF header. */
#include "pocl.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>

struct build_log {
    struct object object;
    struct bytes text;
};

static Elf64_Ehdr native_header(size_t spirv_size)
{
    return (Elf64_Ehdr){
        .e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
        .e_entry = spirv_size,
    };
}

static ze_result_t read_native(const ze_module_desc_t *desc, struct bytes *spirv)
{
    size_t size = desc->inputSize - sizeof(Elf64_Ehdr);
    Elf64_Ehdr header = native_header(size);
    if (desc->inputSize <= sizeof header || memcmp(desc->pInputModule, &header, sizeof header) != 0)
        return ZE_RESULT_ERROR_INVALID_NATIVE_BINARY;
    *spirv = bytes_copy(desc->pInputModule + sizeof header, size);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t build(const ze_module_desc_t *desc, struct bytes *spirv, cl_program *program,
                         struct bytes *log)
{
    const ze_module_program_exp_desc_t *inputs = desc->pNext;
    REQUIRE(!desc->pConstants, "this driver takes no specialisation constants");
    if (inputs) {
        REQUIRE_PLAIN(inputs, MODULE_PROGRAM_EXP_DESC);
        REQUIRE(desc->format == ZE_MODULE_FORMAT_IL_SPIRV, "only SPIR-V can be linked");
        if (!spirv_link(inputs, spirv, log))
            return ZE_RESULT_ERROR_MODULE_BUILD_FAILURE;
    } else if (desc->format == ZE_MODULE_FORMAT_IL_SPIRV) {
        *spirv = bytes_copy(desc->pInputModule, desc->inputSize);
    } else if (read_native(desc, spirv) != ZE_RESULT_SUCCESS) {
        return ZE_RESULT_ERROR_INVALID_NATIVE_BINARY;
    }
    *program = spirv_build(spirv, log);
    return *program ? ZE_RESULT_SUCCESS : ZE_RESULT_ERROR_MODULE_BUILD_FAILURE;
}

static struct bytes kernel_names(cl_program program)
{
    struct bytes names;
    POCL(clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, 0, NULL, &names.size));
    names.data = allocate_zeroed(names.size + 1);
    POCL(clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, names.size, names.data, NULL));
    names.size = strlen(names.data);
    for (char *separator; (separator = strrchr(names.data, ';'));)
        *separator = '\0';
    return names;
}

ze_result_t zeModuleCreate(ze_context_handle_t context, ze_device_handle_t device,
                           const ze_module_desc_t *desc, ze_module_handle_t *out,
                           ze_module_build_log_handle_t *log_out)
{
    ENTER(FAILS_FOR_MEMORY);
    REQUIRE_STYPE(desc, MODULE_DESC);
    struct bytes spirv = {0}, text = {0};
    cl_program program;
    pthread_mutex_unlock(&driver_lock);
    ze_result_t result = build(desc, &spirv, &program, &text);
    pthread_mutex_lock(&driver_lock);

    struct object *parent = object_get(context, OBJECT_CONTEXT);
    if (log_out) {
        struct build_log *log = object_create(OBJECT_BUILD_LOG, sizeof *log, parent);
        log->text = bytes_copy(text.data ? text.data : "", text.size);
        *log_out = handle_of(log);
    }
    free(text.data);
    if (result != ZE_RESULT_SUCCESS) {
        free(spirv.data);
        return result;
    }
    struct module *module = object_create(OBJECT_MODULE, sizeof *module, parent);
    module->device = device_get(device);
    module->spirv = spirv;
    module->program = program;
    module->names = kernel_names(program);
    *out = handle_of(module);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeModuleDestroy(ze_module_handle_t handle)
{
    ENTER(CANNOT_FAIL);
    struct module *module = object_retire(handle, OBJECT_MODULE);
    for (struct global *global; (global = module->globals); free(global)) {
        module->globals = global->next;
        memory_destroy(global->memory);
    }
    clReleaseProgram(module->program);
    free(module->spirv.data);
    free(module->names.data);
    free(module);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeModuleGetNativeBinary(ze_module_handle_t handle, size_t *size, uint8_t *out)
{
    ENTER(FAILS_FOR_MEMORY);
    const struct module *module = object_get(handle, OBJECT_MODULE);
    Elf64_Ehdr header = native_header(module->spirv.size);
    *size = sizeof header + module->spirv.size;
    if (out)
        memcpy(mempcpy(out, &header, sizeof header), module->spirv.data, module->spirv.size);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeModuleGetKernelNames(ze_module_handle_t handle, uint32_t *count, const char **names)
{
    ENTER(FAILS_FOR_MEMORY);
    const struct module *module = object_get(handle, OBJECT_MODULE);
    uint32_t found = 0;
    for (size_t at = 0; at < module->names.size && (!*count || found < *count); found++) {
        if (names && *count)
            names[found] = module->names.data + at;
        at += strlen(module->names.data + at) + 1;
    }
    *count = found;
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeModuleGetProperties(ze_module_handle_t module, ze_module_properties_t *out)
{
    ENTER(FAILS_FOR_MEMORY);
    object_get(module, OBJECT_MODULE);
    REQUIRE_PLAIN(out, MODULE_PROPERTIES);
    out->flags = 0;
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeModuleBuildLogGetString(ze_module_build_log_handle_t handle, size_t *size, char *out)
{
    ENTER(FAILS_FOR_MEMORY);
    const struct build_log *log = object_get(handle, OBJECT_BUILD_LOG);
    REQUIRE(!out || *size > log->text.size, "the buffer is too small for the log");
    *size = log->text.size + 1;
    if (out)
        memcpy(out, log->text.data, *size);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeModuleBuildLogDestroy(ze_module_build_log_handle_t handle)
{
    ENTER(CANNOT_FAIL);
    struct build_log *log = object_retire(handle, OBJECT_BUILD_LOG);
    free(log->text.data);
    free(log);
    return ZE_RESULT_SUCCESS;
}
