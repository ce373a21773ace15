/* Modules and kernels that the tests of a program share, because a cold build takes seconds. */
#include "internal.h"

#include <string.h>

static struct shared_module {
    gpc_device *device;
    const char *source;
    gpc_module *module;
} modules[128];

static struct shared_kernel {
    gpc_module *module;
    char *name;
    gpc_kernel *kernel;
} kernels[1024];

static size_t module_count, kernel_count;

gpc_module *test_module(gpc_device *device, const char *source)
{
    for (size_t i = 0; i < module_count; i++) {
        if (modules[i].device == device && modules[i].source == source)
            return modules[i].module;
    }
    assert_true(module_count < COUNT_OF(modules));
    gpc_module *module;
    assert_ok(gpc_module_create(device, &GPC_MODULE_DESC(.code = source), &module));
    modules[module_count++] = (struct shared_module){device, source, module};
    return module;
}

gpc_kernel *test_kernel_on(gpc_device *device, const char *source, const char *name)
{
    gpc_module *module = test_module(device, source);
    for (size_t i = 0; i < kernel_count; i++) {
        if (kernels[i].module == module && strcmp(kernels[i].name, name) == 0)
            return kernels[i].kernel;
    }
    assert_true(kernel_count < COUNT_OF(kernels));
    gpc_kernel *kernel;
    assert_ok(gpc_kernel_create(module, name, &kernel));
    kernels[kernel_count++] = (struct shared_kernel){module, strdup(name), kernel};
    return kernel;
}

gpc_kernel *test_kernel(const char *source, const char *name)
{
    return test_kernel_on(fixture.device, source, name);
}

void release_modules(void)
{
    for (size_t i = 0; i < kernel_count; i++) {
        gpc_kernel_release(kernels[i].kernel);
        free(kernels[i].name);
    }
    for (size_t i = 0; i < module_count; i++)
        gpc_module_release(modules[i].module);
    kernel_count = module_count = 0;
    /* So that the leak checker finds no pointer here to one that a test has leaked. */
    memset(kernels, 0, sizeof kernels);
    memset(modules, 0, sizeof modules);
}
