#include "bugs.h"

#include <stdio.h>
#include <string.h>

static const char *const sources[] = {KERNELS "/bugs.cl", KERNELS "/bugs.cu"};

static void free_memory(void *pointer)
{
    gpc_free(fixture.context, pointer);
}

gpc_kernel *bugs_kernel(enum language language, const char *name)
{
    gpc_module *module;
    gpc_kernel *kernel;
    assert_ok(
        gpc_module_create(fixture.device, &GPC_MODULE_DESC(.path = sources[language]), &module));
    test_defer(release_module, module);
    assert_ok(gpc_kernel_create(module, name, &kernel));
    test_defer(release_kernel, kernel);
    return kernel;
}

int *bugs_alloc(size_t count, bool zeroed)
{
    void *memory;
    assert_ok(gpc_alloc(fixture.device, GPC_MEMORY_DEVICE, count * sizeof(int), &memory));
    test_defer(free_memory, memory);
    if (zeroed)
        assert_ok(gpc_enqueue_fill(fixture.queue, memory, &(int){0}, sizeof(int),
                                   count * sizeof(int), NULL, NULL));
    assert_ok(gpc_queue_finish(fixture.queue));
    return memory;
}

gpc_status bugs_run(gpc_kernel *kernel, const gpc_range *range, const gpc_arg_list *args)
{
    gpc_queue *queue;
    assert_ok(gpc_queue_create(fixture.device, NULL, &queue));
    test_defer(release_queue, queue);
    assert_ok(gpc_enqueue_launch(queue, kernel, range, args, NULL, NULL));
    return gpc_queue_finish(queue);
}

static void assert_marked_lines(const char *message, const char *path, const char *name)
{
    char mark[80], line[256], place[80];
    snprintf(mark, sizeof mark, "@%s ", name);
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    bool are_named = true;
    for (int number = 1; fgets(line, sizeof line, file); number++) {
        int length = snprintf(place, sizeof place, "%s:%d", strrchr(path, '/'), number);
        const char *found = strstr(message, place);
        if (strstr(line, mark))
            are_named &= test_contains(message, place) && found && strchr(":,", found[length]);
    }
    fclose(file);
    assert_true(are_named);
}

void assert_finding(gpc_status status, enum language language, const char *name,
                    const char *const *phrases)
{
    char kernel[80];
    snprintf(kernel, sizeof kernel, "kernel \"%s\"", name);
    assert_error(GPC_ERROR_CHECK, kernel, status);
    const char *message = gpc_last_error();
    print_message("%s\n", message);
    for (; *phrases; phrases++)
        assert_contains(message, *phrases);
    assert_marked_lines(message, sources[language], name);
    assert_marked_lines(message, KERNELS "/addresses.h", name);
    assert_marked_lines(message, KERNELS "/races.h", name);
}
