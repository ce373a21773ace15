/* A module's variables. PoCL gives each kernel its own copy, so what the host finds here is one
 * more, with the initial value. That is exact for `constant` variables, which are all that OpenCL C
 * 1.2 has. */
#include "instructions.h"

#include <stdlib.h>
#include <string.h>

/* The declaration of a type, a constant or a variable. */
static const uint32_t *definition(const struct bytes *spirv, uint32_t id)
{
    for (const uint32_t *at = NULL; (at = next(spirv, at));) {
        SpvOp op = opcode(at);
        if (op >= SpvOpTypeVoid && op <= SpvOpTypePipe && at[1] == id)
            return at;
        if (((op >= SpvOpConstantTrue && op <= SpvOpSpecConstantOp) || op == SpvOpVariable) &&
            at[2] == id)
            return at;
    }
    violation("SPIR-V id %u is not defined", id);
}

static size_t size_of(const struct bytes *spirv, uint32_t id)
{
    const uint32_t *type = definition(spirv, id);
    if (opcode(type) == SpvOpTypeArray)
        return size_of(spirv, type[2]) * definition(spirv, type[3])[3];
    if (opcode(type) == SpvOpTypeVector)
        return size_of(spirv, type[2]) * (type[3] == 3 ? 4 : type[3]);
    REQUIRE(opcode(type) == SpvOpTypeInt || opcode(type) == SpvOpTypeFloat,
            "this driver finds only variables made of numbers, vectors and arrays");
    return type[2] / 8;
}

static void write_constant(const struct bytes *spirv, uint32_t id, char *to)
{
    const uint32_t *constant = definition(spirv, id);
    SpvOp op = opcode(constant);
    if (op == SpvOpConstant || op == SpvOpSpecConstant)
        memcpy(to, &constant[3], size_of(spirv, constant[1]));
    if (op == SpvOpConstantComposite || op == SpvOpSpecConstantComposite) {
        size_t stride = size_of(spirv, definition(spirv, constant[1])[2]);
        for (uint32_t i = 3; i < length(constant); i++)
            write_constant(spirv, constant[i], to + (i - 3) * stride);
    }
}

static const uint32_t *find_variable(const struct bytes *spirv, const char *name)
{
    for (const uint32_t *link = NULL; (link = next(spirv, link));) {
        if (opcode(link) != SpvOpDecorate || link[2] != SpvDecorationLinkageAttributes ||
            strcmp((const char *)&link[3], name) != 0)
            continue;
        for (const uint32_t *at = NULL; (at = next(spirv, at));)
            if (opcode(at) == SpvOpVariable && at[2] == link[1])
                return at;
    }
    return NULL;
}

ze_result_t zeModuleGetGlobalPointer(ze_module_handle_t handle, const char *name, size_t *size,
                                     void **pointer)
{
    ENTER(FAILS_FOR_MEMORY);
    struct module *module = object_get(handle, OBJECT_MODULE);
    const struct bytes *spirv = &module->spirv;
    const uint32_t *variable = find_variable(spirv, name);
    if (!variable)
        return ZE_RESULT_ERROR_INVALID_GLOBAL_NAME;

    struct global *global = module->globals;
    while (global && global->id != variable[2])
        global = global->next;
    if (!global) {
        global = allocate_zeroed(sizeof *global);
        size_t bytes = size_of(spirv, definition(spirv, variable[1])[3]);
        *global = (struct global){module->globals, variable[2],
                                  memory_create(module->object.context, module->device, bytes)};
        module->globals = global;
        if (length(variable) > 4)
            write_constant(spirv, variable[4], global->memory->base);
    }
    if (size)
        *size = global->memory->size;
    if (pointer)
        *pointer = global->memory->base;
    return ZE_RESULT_SUCCESS;
}
