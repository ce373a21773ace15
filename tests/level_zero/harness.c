#include "harness.h"

#include <dlfcn.h>

const struct ze_test_control *test_driver(void)
{
    const char *path = getenv("ZE_ENABLE_ALT_DRIVERS");
    assert_non_null(path);
    const struct ze_test_control *control = dlsym(dlopen(path, RTLD_NOW), "ze_test_control");
    assert_non_null(control);
    return control;
}

void resume_devices(void)
{
    test_driver()->pause(false);
}

static void resume_at_end(void *unused)
{
    resume_devices();
}

void pause_devices(void)
{
    test_defer(resume_at_end, NULL);
    test_driver()->pause(true);
}

void assert_words(const void *memory, size_t count, uint32_t value)
{
    const uint32_t *words = test_download(memory, count * sizeof *words);
    for (size_t i = 0; i < count; i++)
        assert_int_equal(words[i], value);
}
