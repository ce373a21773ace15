#include "helpers.h"

#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static int remove_one(const char *path, const struct stat *info, int type, struct FTW *place)
{
    return remove(path);
}

static void remove_folder(void *path)
{
    nftw(path, remove_one, 16, FTW_DEPTH | FTW_PHYS);
    free(path);
}

static void return_to(void *path)
{
    assert_int_equal(chdir(path), 0);
    free(path);
}

void enter_scratch_folder(void)
{
    char *folder = strdup("/tmp/gpucompute-test-XXXXXX"), cache[64];
    assert_non_null(mkdtemp(folder));
    test_defer(remove_folder, folder);
    test_defer(return_to, getcwd(NULL, 0));
    assert_int_equal(chdir(folder), 0);
    snprintf(cache, sizeof cache, "%s/cache", folder);
    set_variable("GPUCOMPUTE_CACHE_DIR", cache);
    set_variable("GPUCOMPUTE_CACHE_SIZE", NULL);
}

void save_bytes(const char *path, const void *data, size_t size)
{
    const char *slash = strrchr(path, '/');
    char *folder = strndup(path, slash ? (size_t)(slash - path) : 0);
    mkdir(folder, S_IRWXU);
    free(folder);
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(data, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

void save_text(const char *path, const char *text)
{
    save_bytes(path, text, strlen(text));
}

struct variable {
    const char *name;
    char *value;
};

static void restore_variable(void *saved)
{
    struct variable *variable = saved;
    if (variable->value)
        setenv(variable->name, variable->value, 1);
    else
        unsetenv(variable->name);
    free(variable->value);
}

void set_variable(const char *name, const char *value)
{
    struct variable *saved = test_host(sizeof *saved);
    const char *old = getenv(name);
    *saved = (struct variable){name, old ? strdup(old) : NULL};
    test_defer(restore_variable, saved);
    assert_int_equal(value ? setenv(name, value, 1) : unsetenv(name), 0);
}

gpc_module *make_module(const gpc_module_desc *desc)
{
    gpc_module *module;
    assert_ok(gpc_module_create(fixture.device, desc, &module));
    test_defer(release_module, module);
    return module;
}

gpc_kernel *make_kernel(gpc_module *module, const char *name)
{
    gpc_kernel *kernel;
    assert_ok(gpc_kernel_create(module, name, &kernel));
    test_defer(release_kernel, kernel);
    return kernel;
}

gpc_status try_module(const gpc_module_desc *desc)
{
    gpc_module *module = test_host(1);
    gpc_status status = gpc_module_create(fixture.device, desc, &module);
    assert_true((module != NULL) == (status == GPC_OK));
    test_defer(release_module, module);
    return status;
}

int run_for_int(gpc_kernel *kernel)
{
    int *out = test_alloc(GPC_MEMORY_DEVICE, sizeof *out);
    assert_ok(gpc_enqueue_launch(fixture.queue, kernel, GPC_RANGE(1), GPC_ARGS(out), NULL, NULL));
    return *(int *)test_download(out, sizeof *out);
}

gpc_bundle_info make_bundle(const gpc_module_desc *desc, const char *targets)
{
    gpc_bundle *bundle;
    gpc_status status = gpc_bundle_create(desc, targets, &bundle);
    if (status == GPC_ERROR_UNAVAILABLE)
        test_skip("%s", gpc_last_error());
    assert_ok(status);
    test_defer(release_bundle, bundle);
    gpc_bundle_info info = GPC_BUNDLE_INFO();
    assert_ok(gpc_bundle_query(bundle, &info));
    return info;
}

const char *own_target(void)
{
    if (takes_cxx())
        return fixture.info.architecture;
    return test_backend_is("level_zero") ? "spirv" : "opencl";
}

bool takes_cxx(void)
{
    return test_backend_is("cuda") || test_backend_is("hip") || test_backend_is("host") ||
           test_backend_is("check");
}
