/* AMD's code object manager, on which hiprtc is built. It knows the targets, and it links with no
 * device. */
#include "base/error.h"
#include "compile/compilers/amd.h"
#include "compile/formats/formats.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum data_kind {
    DATA_LOG = 5,
    DATA_BITCODE = 6,
    DATA_EXECUTABLE = 8,
};

/* Data, a set of data, or the settings of an action. */
struct handle {
    uint64_t value;
};

static struct comgr {
    void (*version)(size_t *major, size_t *minor);
    int (*create_data)(int kind, struct handle *data);
    int (*release_data)(struct handle data);
    int (*set_data)(struct handle data, size_t size, const char *bytes);
    int (*set_data_name)(struct handle data, const char *name);
    int (*get_data)(struct handle data, size_t *size, char *bytes);
    int (*create_set)(struct handle *set);
    int (*destroy_set)(struct handle set);
    int (*add_to_set)(struct handle set, struct handle data);
    int (*get_from_set)(struct handle set, int kind, size_t index, struct handle *data);
    int (*create_action)(struct handle *action);
    int (*destroy_action)(struct handle action);
    int (*set_target)(struct handle action, const char *name);
    int (*set_options)(struct handle action, const char **options, size_t count);
    int (*set_logging)(struct handle action, bool logging);
    int (*act)(int kind, struct handle action, struct handle inputs, struct handle outputs);
} api;

static const char *const sonames[] = {"libamd_comgr.so.3", "libamd_comgr.so.2"};

#define SYMBOL(name, member)                                                                       \
    {                                                                                              \
        "amd_comgr_" name, offsetof(struct comgr, member), true                                    \
    }
static const struct library_symbol symbols[] = {
    SYMBOL("get_version", version),
    SYMBOL("create_data", create_data),
    SYMBOL("release_data", release_data),
    SYMBOL("set_data", set_data),
    SYMBOL("set_data_name", set_data_name),
    SYMBOL("get_data", get_data),
    SYMBOL("create_data_set", create_set),
    SYMBOL("destroy_data_set", destroy_set),
    SYMBOL("data_set_add", add_to_set),
    SYMBOL("action_data_get_data", get_from_set),
    SYMBOL("create_action_info", create_action),
    SYMBOL("destroy_action_info", destroy_action),
    SYMBOL("action_info_set_isa_name", set_target),
    SYMBOL("action_info_set_option_list", set_options),
    SYMBOL("action_info_set_logging", set_logging),
    SYMBOL("do_action", act),
};

bool comgr_open_if_loaded(void)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static bool is_open;
    pthread_mutex_lock(&lock);
    for (size_t i = 0; !is_open && i < COUNT_OF(sonames); i++) {
        void *library = dlopen(sonames[i], RTLD_NOW | RTLD_NOLOAD);
        is_open = library && library_resolve(library, symbols, COUNT_OF(symbols), &api) == GPC_OK;
    }
    bool result = is_open;
    pthread_mutex_unlock(&lock);
    return result;
}

gpc_status comgr_open_in(Lmid_t space, const struct compiler *hiprtc)
{
    void *library = NULL;
    for (size_t i = 0; !library && i < COUNT_OF(sonames); i++) {
        char path[PATH_MAX + 32];
        snprintf(path, sizeof path, "%s/%s", hiprtc->folder, sonames[i]);
        library = dlmopen(space, path, RTLD_LAZY);
    }
    for (size_t i = 0; !library && i < COUNT_OF(sonames); i++)
        library = dlmopen(space, sonames[i], RTLD_LAZY);
    if (!library)
        return error_set(GPC_ERROR_UNAVAILABLE, "%s needs comgr: %s", hiprtc->name, dlerror());
    return library_resolve(library, symbols, COUNT_OF(symbols), &api);
}

static gpc_status create_action(const struct compiler *hiprtc, const char *id,
                                struct handle *action)
{
    if (api.create_action(action) != 0)
        return error_no_memory();
    char name[96];
    snprintf(name, sizeof name, "amdgcn-amd-amdhsa--%s", id);
    if (api.set_target(*action, name) == 0)
        return GPC_OK;
    api.destroy_action(*action);
    return error_set(GPC_ERROR_UNSUPPORTED, "%s does not know the architecture %s", hiprtc->name,
                     id);
}

gpc_status comgr_check_target(const struct compiler *hiprtc, const char *id)
{
    struct handle action;
    TRY(create_action(hiprtc, id, &action));
    api.destroy_action(action);
    return GPC_OK;
}

static gpc_status add_input(struct handle set, const struct binary *binary, size_t index)
{
    struct handle data;
    if (api.create_data(DATA_BITCODE, &data) != 0)
        return error_no_memory();
    char name[32];
    snprintf(name, sizeof name, "input%zu.bc", index);
    bool added = api.set_data(data, binary->size, binary->code) == 0 &&
                 api.set_data_name(data, name) == 0 && api.add_to_set(set, data) == 0;
    api.release_data(data);
    return added ? GPC_OK : error_no_memory();
}

/* A copy of the set's first item of a kind, with a NUL after it, or NULL. */
static char *fetch(struct handle set, enum data_kind kind, size_t *size)
{
    struct handle data;
    if (api.get_from_set(set, kind, 0, &data) != 0)
        return NULL;
    char *bytes = api.get_data(data, size, NULL) == 0 ? calloc(*size + 1, 1) : NULL;
    if (bytes && api.get_data(data, size, bytes) != 0) {
        free(bytes);
        bytes = NULL;
    }
    api.release_data(data);
    return bytes;
}

/* Replaces `*set` with the outputs. */
static gpc_status act(int kind, struct handle action, const char *option, struct handle *set)
{
    struct handle outputs;
    if (api.set_options(action, &option, option ? 1 : 0) != 0 || api.create_set(&outputs) != 0)
        return error_no_memory();
    int result = api.act(kind, action, *set, outputs);
    api.destroy_set(*set);
    *set = outputs;
    if (result == 0)
        return GPC_OK;

    size_t size;
    char *log = fetch(outputs, DATA_LOG, &size);
    if (log)
        translate_restore_names(log);
    error_write(result, "%s", log && *log ? log : "the modules do not link");
    free(log);
    return GPC_ERROR_BUILD;
}

static gpc_status link_set(struct handle action, struct handle *set, struct program *linked)
{
    /* Version 3 renumbered the actions. */
    size_t major, minor;
    api.version(&major, &minor);
    bool old = major < 3;
    int link_bitcode = old ? 4 : 3, generate_code = old ? 6 : 4, link_executable = old ? 9 : 7;
    api.set_logging(action, true);
    TRY(act(link_bitcode, action, NULL, set));
    TRY(act(generate_code, action, "-O3", set));
    TRY(act(link_executable, action, "-Wl,--no-undefined", set));

    struct binary *binary = &linked->binary;
    binary->format = BINARY_CODE_OBJECT;
    binary->code = fetch(*set, DATA_EXECUTABLE, &binary->size);
    return binary->code ? code_object_inspect(reader_of(binary->code, binary->size), linked)
                        : error_no_memory();
}

struct link {
    const struct compiler *hiprtc;
    const struct target *target;
    const struct program *const *inputs;
    size_t count;
};

static gpc_status link_here(const void *state, struct program *linked)
{
    const struct link *link = state;
    struct handle action, set;
    TRY(create_action(link->hiprtc, link->target->architecture, &action));
    if (api.create_set(&set) != 0) {
        api.destroy_action(action);
        return error_no_memory();
    }
    gpc_status status = GPC_OK;
    for (size_t i = 0; i < link->count && status == GPC_OK; i++)
        status = add_input(set, &link->inputs[i]->binary, i);
    if (status == GPC_OK)
        status = link_set(action, &set, linked);
    api.destroy_set(set);
    api.destroy_action(action);
    return status;
}

gpc_status comgr_link(const struct target *target, const struct program *const *inputs,
                      size_t count, struct program *linked)
{
    struct link link = {.target = target, .inputs = inputs, .count = count};
    TRY(hiprtc_find(target, &link.hiprtc));
    return hiprtc_run(link_here, &link, linked);
}
