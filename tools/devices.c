/* `gpucompute devices`. Everything is gathered as JSON, from which the text is printed too. */
#include "tool.h"

#include <argp.h>
#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const compute_modes[] = {[GPC_COMPUTE_SHARED] = "shared",
                                            [GPC_COMPUTE_EXCLUSIVE] = "exclusive",
                                            [GPC_COMPUTE_PROHIBITED] = "prohibited"};

struct named_bit {
    uint64_t bit;
    const char *name;
};

/* Each of these lists ends with a zero. */
static const struct named_bit capabilities[] = {
    {GPC_CAN_FP16, "fp16"},
    {GPC_CAN_FP64, "fp64"},
    {GPC_CAN_INT64_ATOMICS, "int64_atomics"},
    {GPC_CAN_SUB_GROUPS, "sub_groups"},
    {GPC_CAN_IMAGES, "images"},
    {GPC_CAN_HOST_MEMORY, "host_memory"},
    {GPC_CAN_DEVICE_MEMORY, "device_memory"},
    {GPC_CAN_SHARED_MEMORY, "shared_memory"},
    {GPC_CAN_CONCURRENT_ACCESS, "concurrent_access"},
    {GPC_CAN_SYSTEM_MEMORY, "system_memory"},
    {GPC_CAN_UNIFIED_MEMORY, "unified_memory"},
    {GPC_CAN_REGISTER_MEMORY, "register_memory"},
    {GPC_CAN_ECC, "ecc"},
    {GPC_CAN_IPC_MEMORY, "ipc_memory"},
    {GPC_CAN_IPC_EVENTS, "ipc_events"},
    {GPC_CAN_COOPERATIVE_LAUNCH, "cooperative_launch"},
    {GPC_CAN_CLUSTER_LAUNCH, "cluster_launch"},
    {GPC_CAN_NATIVE_GRAPHS, "native_graphs"},
    {GPC_CAN_SPIRV, "spirv"},
    {0},
};
static const struct named_bit arithmetic[] = {
    {GPC_FLOAT_SUBNORMALS, "subnormals"},
    {GPC_FLOAT_INFINITIES, "infinities"},
    {GPC_FLOAT_ROUNDS_TO_NEAREST, "rounds_to_nearest"},
    {GPC_FLOAT_DIRECTED_ROUNDING, "directed_rounding"},
    {GPC_FLOAT_FUSED_MULTIPLY_ADD, "fused_multiply_add"},
    {GPC_FLOAT_EXACT_DIVISION, "exact_division"},
    {0},
};

static void *allocate_or_exit(size_t size)
{
    void *memory = malloc(size);
    if (!memory)
        exit(tool_fail("out of memory"));
    return memory;
}

/* JSON is UTF-8, and a driver's text or a path need not be. */
static json_t *text(const char *string)
{
    json_t *value = json_string(string);
    if (value)
        return value;
    size_t length = strlen(string);
    char *plain = allocate_or_exit(length + 1);
    for (size_t i = 0; i <= length; i++)
        plain[i] = (unsigned char)string[i] < 0x80 ? string[i] : '?';
    value = json_string(plain);
    free(plain);
    return value;
}

static json_t *number(uint64_t value)
{
    return json_integer(value > INT64_MAX ? INT64_MAX : (json_int_t)value);
}

static json_t *uuid_text(const uint8_t uuid[16])
{
    char digits[40] = "", *end = digits;
    bool known = memcmp(uuid, (const uint8_t[16]){0}, 16) != 0;
    for (int i = 0; known && i < 16; i++)
        end += sprintf(end, i == 4 || i == 6 || i == 8 || i == 10 ? "-%02x" : "%02x", uuid[i]);
    return json_string(digits);
}

static json_t *bit_names(uint64_t bits, const struct named_bit *known)
{
    json_t *names = json_array();
    for (; known->bit; known++)
        if (bits & known->bit)
            json_array_append_new(names, json_string(known->name));
    return names;
}

/* Each key is the name of the field in gpc_device_info. */
#define PUT(key, value) json_object_set_new(object, key, value)
#define PUT_TEXT(field) PUT(#field, text(info->field))
#define PUT_NUMBER(field) PUT(#field, number(info->field))
#define PUT_LIST(field)                                                                            \
    PUT(#field, json_array());                                                                     \
    for (size_t i = 0; i < sizeof info->field / sizeof info->field[0]; i++)                        \
    json_array_append_new(json_object_get(object, #field), number(info->field[i]))

static json_t *describe_device(const gpc_device_info *info)
{
    json_t *object = json_object();
    PUT_TEXT(name);
    PUT_TEXT(backend);
    PUT_NUMBER(backend_index);
    PUT("type", text(info->type == GPC_DEVICE_GPU   ? "gpu"
                     : info->type == GPC_DEVICE_CPU ? "cpu"
                                                    : "other"));
    PUT_TEXT(vendor);
    PUT_NUMBER(vendor_id);
    PUT_TEXT(driver_version);
    PUT_TEXT(architecture);
    PUT_TEXT(pci_address);
    PUT("uuid", uuid_text(info->uuid));
    PUT_NUMBER(compute_units);
    PUT_NUMBER(registers_per_unit);
    PUT_NUMBER(items_per_unit);
    PUT("has_watchdog", json_boolean(info->has_watchdog));
    PUT("compute_mode", json_string(compute_modes[info->compute_mode]));
    PUT_NUMBER(clock_mhz);
    PUT_NUMBER(memory_clock_mhz);
    PUT_NUMBER(memory_bus_bits);
    PUT_NUMBER(sub_group_size);
    PUT_NUMBER(max_sub_devices);
    PUT_NUMBER(memory_size);
    PUT_NUMBER(cache_size);
    PUT_NUMBER(local_memory_size);
    PUT_NUMBER(constant_memory_size);
    PUT_NUMBER(max_allocation);
    PUT_NUMBER(cache_line_size);
    PUT_NUMBER(alignment);
    PUT_NUMBER(max_group_items);
    PUT_LIST(max_group);
    PUT_LIST(max_grid);
    PUT_NUMBER(max_argument_size);
    PUT_NUMBER(max_constant_args);
    PUT_NUMBER(max_read_image_args);
    PUT_NUMBER(max_write_image_args);
    PUT_NUMBER(max_sampler_args);
    PUT_NUMBER(vector_size);
    PUT_NUMBER(max_image_1d);
    PUT_LIST(max_image_2d);
    PUT_LIST(max_image_3d);
    PUT_NUMBER(max_image_layers);
    PUT_NUMBER(max_image_buffer);
    PUT_NUMBER(timer_resolution_ns);
    PUT_TEXT(extensions);
    PUT("half_arithmetic", bit_names(info->half_arithmetic, arithmetic));
    PUT("float_arithmetic", bit_names(info->float_arithmetic, arithmetic));
    PUT("double_arithmetic", bit_names(info->double_arithmetic, arithmetic));
    PUT("capabilities", bit_names(info->capabilities, capabilities));
    return object;
}

static int gather_devices(json_t *devices)
{
    gpc_context *context;
    gpc_status status = gpc_context_create(NULL, &context);
    for (uint32_t i = 0; status == GPC_OK && i < gpc_context_device_count(context); i++) {
        gpc_device_info info = GPC_DEVICE_INFO();
        status = gpc_device_query(gpc_context_device(context, i), &info);
        if (status == GPC_OK)
            json_array_append_new(devices, describe_device(&info));
    }
    int result = status == GPC_OK ? EXIT_SUCCESS : tool_fail("%s", gpc_last_error());
    gpc_context_release(context);
    return result;
}

static int gather_backends(json_t *backends)
{
    for (uint32_t i = 0; i < gpc_backend_count(); i++) {
        gpc_backend_info info = GPC_BACKEND_INFO();
        if (gpc_backend_query(i, &info) != GPC_OK)
            return tool_fail("%s", gpc_last_error());
        json_array_append_new(backends,
                              json_pack("{s:s, s:o, s:o}", "name", info.name, "device_count",
                                        number(info.device_count), "reason", text(info.reason)));
    }
    return EXIT_SUCCESS;
}

static const char *text_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static long long number_at(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

static void print_device(const json_t *device)
{
    printf("%s:%lld  %s (%s)\n", text_at(device, "backend"), number_at(device, "backend_index"),
           text_at(device, "name"), text_at(device, "type"));
    printf("    %s, driver %s\n", text_at(device, "vendor"), text_at(device, "driver_version"));
    printf("    %lld compute units, %.1f GiB of memory, groups of up to %lld items\n",
           number_at(device, "compute_units"), (double)number_at(device, "memory_size") / (1 << 30),
           number_at(device, "max_group_items"));

    const json_t *names = json_object_get(device, "capabilities");
    int column = printf("   ");
    for (size_t i = 0; i < json_array_size(names); i++) {
        if (column > 60)
            column = printf("\n   ");
        column += printf(" %s", json_string_value(json_array_get(names, i)));
    }
    printf("\n\n");
}

static void print_text(const json_t *devices, const json_t *backends)
{
    for (size_t i = 0; i < json_array_size(devices); i++)
        print_device(json_array_get(devices, i));
    printf("Backends:\n");
    for (size_t i = 0; i < json_array_size(backends); i++) {
        const json_t *backend = json_array_get(backends, i);
        long long count = number_at(backend, "device_count");
        printf("    %-11s ", text_at(backend, "name"));
        if (count > 0)
            printf("%lld device%s\n", count, count == 1 ? "" : "s");
        else
            printf("unavailable: %s\n", text_at(backend, "reason"));
    }
}

static error_t take_option(int key, char *value, struct argp_state *state)
{
    (void)value;
    if (key != 'j')
        return ARGP_ERR_UNKNOWN;
    *(bool *)state->input = true;
    return 0;
}

int devices_command(int argc, char **argv)
{
    static const struct argp_option options[] = {
        {.name = "json", .key = 'j', .doc = "Print every property, as JSON"}, {0}};
    static const struct argp parser = {
        .options = options,
        .parser = take_option,
        .doc = "List the devices that GPUCOMPUTE_BACKEND selects, best first, and the state of "
               "each backend.",
    };
    bool as_json = false;
    argp_parse(&parser, argc, argv, 0, NULL, &as_json);

    json_set_alloc_funcs(allocate_or_exit, free);
    json_t *devices = json_array(), *backends = json_array();
    json_t *report = json_pack("{s:o, s:o}", "devices", devices, "backends", backends);
    int status = gather_devices(devices);
    status |= gather_backends(backends);
    if (as_json) {
        json_dumpf(report, stdout, JSON_INDENT(2));
        putchar('\n');
    } else {
        print_text(devices, backends);
    }
    json_decref(report);
    return status;
}
