/* Making modules: by building or loading, by linking and by wrapping. */
#include "core/kernel/module.h"

#include "base/clock.h"
#include "base/log.h"
#include "compile/compile.h"
#include "compile/target.h"
#include "compile/words.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define LINK_INPUT_LIMIT 65536

static void destroy(struct object *object)
{
    gpc_module *module = (gpc_module *)object;
    if (module->native)
        module_slots_of(module->device)->unload(module->device->native, module->native);
    for (size_t i = 0; i < module->input_count; i++)
        object_unref(module->inputs[i]);
    free(module->inputs);
    free(module->kernel_names);
    free(module->driver_binary.data);
    free(module->bundle.data);
    program_clear(&module->program);
    pthread_mutex_destroy(&module->lock);
}

const struct object_type module_type = {.name = "module", .used_by_work = true, .destroy = destroy};

static gpc_status allocate(gpc_device *device, gpc_module **module)
{
    TRY(device_open(device));
    *module = object_create(&module_type, device->object.context, sizeof **module);
    if (!*module)
        return GPC_ERROR_OUT_OF_HOST_MEMORY;
    (*module)->device = device;
    pthread_mutex_init(&(*module)->lock, NULL);
    return GPC_OK;
}

static struct module_input input_of(const struct program *program)
{
    return (struct module_input){&program->binary, program->options ? program->options : ""};
}

/* A relocatable module is only checked. */
static gpc_status load(gpc_module *module, const struct module_input *inputs, size_t count)
{
    gpc_device *device = module->device;
    const struct module_slots *slots = module_slots_of(device);
    struct module_load request = {inputs, count};
    uint64_t start = clock_now();
    char *log = NULL;
    gpc_status status = GPC_OK;
    if (!(module->flags & GPC_MODULE_RELOCATABLE)) {
        struct native_module *native = NULL;
        status = slots->load(device->native, &request, &native, &log);
        module->native = status == GPC_OK ? native : NULL;
    } else if (inputs->binary->format == BINARY_OPENCL_C && slots->check_source) {
        status = slots->check_source(device->native, inputs, &log);
    }
    if (device_result(device, status) == GPC_OK) {
        log_line("%s took %" PRIu64 " us over a module", device->description.info.name,
                 (clock_now() - start) / 1000);
        status = program_add_log(&module->program, log);
    }
    free(log);
    return status;
}

/* Most refusals come of a compiler that is newer than the driver, so both are named. */
static gpc_status explain_refusal(const gpc_module *module, gpc_status status)
{
    const struct program *program = &module->program;
    uint32_t driver = module->device->description.target.driver_version;
    struct writer text = {0};
    write_format(&text, "the driver");
    if (driver)
        write_format(&text, ", for CUDA %u.%u,", driver / 1000, driver % 1000 / 10);
    write_format(&text, " refused ");
    program_describe(program, &text);
    if (program->compiler)
        write_format(&text, " from %s", program->compiler);
    if (!text.failed)
        error_write_prefix("%s", text.data);
    free(text.data);
    return status;
}

static gpc_status load_first_accepted(gpc_module *module, struct program_list *candidates)
{
    for (uint32_t i = 0;; i++) {
        module->program = candidates->items[i];
        candidates->items[i] = (struct program){0};
        struct module_input input = input_of(&module->program);
        gpc_status status = load(module, &input, 1);
        if (status != GPC_ERROR_INVALID_BINARY && status != GPC_ERROR_UNSUPPORTED)
            return status;
        explain_refusal(module, status);
        if (i + 1 == candidates->count)
            return status;
        log_line("trying the next binary: %s", error_cause());
        program_clear(&module->program);
    }
}

static gpc_status add_symbol(void *program, const char *symbol)
{
    struct signature *added;
    if (program_find_symbol(program, symbol))
        return GPC_OK;
    return program_add_kernel(program, reader_of(symbol, strlen(symbol)), &added);
}

static gpc_status list_kernels(gpc_module *module, bool ask_driver)
{
    gpc_device *device = module->device;
    const struct module_slots *slots = module_slots_of(device);
    struct program *program = &module->program;
    if (ask_driver && module->native && slots->list_kernels) {
        gpc_status status =
            slots->list_kernels(device->native, module->native, add_symbol, program);
        if (status != GPC_ERROR_UNSUPPORTED)
            TRY(device_result(device, status));
        TRY(program_name_kernels(program));
    }

    uint32_t count = program->binary.signature_count;
    module->kernel_names = calloc(count + 1, sizeof *module->kernel_names);
    if (!module->kernel_names)
        return error_no_memory();
    for (uint32_t i = 0; i < count; i++)
        module->kernel_names[i] = program->binary.signatures[i].name;
    qsort(module->kernel_names, count, sizeof *module->kernel_names, words_compare);
    return GPC_OK;
}

gpc_status module_create(gpc_device *device, const gpc_module_desc *desc, gpc_module **module)
{
    gpc_module *made;
    TRY(allocate(device, &made));
    made->flags = desc->flags;
    made->cache_preference = desc->cache_preference;

    struct program_list candidates = {0};
    gpc_status status = compile_for_device(desc, &device->description.target, &candidates);
    if (status == GPC_OK)
        status = load_first_accepted(made, &candidates);
    program_list_clear(&candidates);
    if (status == GPC_OK)
        status = list_kernels(made, !made->program.binary.signature_count);
    if (status == GPC_OK)
        *module = made;
    else
        object_unref(made);
    return status;
}

gpc_status module_read_desc(const gpc_module_desc *given, gpc_module_desc *desc)
{
    TRY(api_read_desc(given, desc, sizeof *desc));
    return api_check_flags(desc->flags, GPC_MODULE_RELOCATABLE | GPC_MODULE_NO_CACHE);
}

gpc_status gpc_module_create(gpc_device *device, const gpc_module_desc *desc, gpc_module **module)
{
    API_ENTER();
    REQUIRE_OUTPUT(module);
    TRY(object_check(device, &device_type));
    gpc_module_desc whole;
    TRY(module_read_desc(desc, &whole));
    TRY(module_create(device, &whole, module));
    object_publish(*module);
    return GPC_OK;
}

static gpc_status check_link_inputs(gpc_module *const *inputs, size_t count)
{
    if (count < 1 || count > LINK_INPUT_LIMIT)
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "count is %zu, and must be 1 to %d", count,
                         LINK_INPUT_LIMIT);
    for (size_t i = 0; i < count; i++) {
        if (object_check(inputs[i], &module_type) != GPC_OK)
            return error_prefix(GPC_ERROR_INVALID_HANDLE, "input %zu", i);
        if (inputs[i]->device != inputs[0]->device)
            return error_set(GPC_ERROR_INVALID_HANDLE, "input %zu is of another device", i);
        if (!(inputs[i]->flags & GPC_MODULE_RELOCATABLE))
            return error_set(GPC_ERROR_INVALID_STATE,
                             "input %zu was made without GPC_MODULE_RELOCATABLE", i);
    }
    return GPC_OK;
}

static gpc_status link_in_driver(gpc_module *module, gpc_module *const *inputs, size_t count)
{
    module->inputs = calloc(count, sizeof(gpc_module *));
    struct module_input *binaries = module->inputs ? calloc(count, sizeof *binaries) : NULL;
    if (!binaries)
        return error_no_memory();
    for (size_t i = 0; i < count; i++) {
        module->inputs[module->input_count++] = object_ref(inputs[i]);
        binaries[i] = input_of(&inputs[i]->program);
    }
    gpc_status status = load(module, binaries, count);
    free(binaries);
    return status;
}

static gpc_status link_modules(gpc_module *module, gpc_module *const *inputs, size_t count)
{
    const struct target *target = &module->device->description.target;
    const struct program **programs = calloc(count, sizeof(struct program *));
    if (!programs)
        return error_no_memory();
    for (size_t i = 0; i < count; i++)
        programs[i] = &inputs[i]->program;
    gpc_status status = compile_link(target, programs, count, &module->program);
    free(programs);
    TRY(status);

    struct module_input linked = input_of(&module->program);
    TRY(compile_can_link(target) ? load(module, &linked, 1)
                                 : link_in_driver(module, inputs, count));
    return list_kernels(module, !compile_can_link(target));
}

gpc_status gpc_module_link(gpc_module *const *inputs, size_t count, gpc_module **module)
{
    API_ENTER();
    REQUIRE_OUTPUT(module);
    REQUIRE(inputs);
    TRY(check_link_inputs(inputs, count));
    gpc_module *made;
    TRY(allocate(inputs[0]->device, &made));
    made->cache_preference = inputs[0]->cache_preference;
    gpc_status status = link_modules(made, inputs, count);
    *module = object_deliver(made, status);
    return status;
}

/* It is borrowed until nothing else can fail, so that a failure leaves it with the caller. */
static gpc_status wrap(gpc_module *module, void *native, bool owned)
{
    gpc_device *device = module->device;
    const struct module_slots *slots = module_slots_of(device);
    struct native_module *wrapper;
    TRY(device_result(device, slots->wrap(device->native, native, false, &wrapper)));
    module->native = wrapper;
    TRY(list_kernels(module, true));
    if (owned) {
        TRY(device_result(device, slots->wrap(device->native, native, true, &wrapper)));
        slots->unload(device->native, module->native);
        module->native = wrapper;
    }
    return GPC_OK;
}

gpc_status gpc_module_wrap(gpc_device *device, void *native, gpc_ownership ownership,
                           gpc_module **module)
{
    API_ENTER();
    REQUIRE_OUTPUT(module);
    TRY(object_check(device, &device_type));
    REQUIRE(native);
    TRY(api_check_ownership(ownership));
    gpc_module *made;
    TRY(allocate(device, &made));
    gpc_status status = wrap(made, native, ownership == GPC_OWNED);
    *module = object_deliver(made, status);
    return status;
}

void gpc_module_retain(gpc_module *module)
{
    object_retain(module, &module_type, __func__);
}

void gpc_module_release(gpc_module *module)
{
    object_release(module, &module_type, __func__);
}
