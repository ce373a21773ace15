#include "harness.h"

#include <string.h>

const char portable_source[] = "kernel void scale(global float *values, float factor) {\n"
                               "    values[get_global_id(0)] *= factor;\n"
                               "}\n"
                               "kernel void stage(local char *a, local char *b, read_only "
                               "image2d_t image, sampler_t sampler) {\n"
                               "    a[0] = b[get_local_id(0)];\n"
                               "}\n";

struct seen seen;

gpc_kernel *scale_kernel(void)
{
    return test_kernel(portable_source, "scale");
}

void launch_scale(gpc_queue *queue, const gpc_wait_list *after, gpc_event **done)
{
    assert_ok(gpc_enqueue_launch(queue, scale_kernel(), GPC_RANGE(1024),
                                 GPC_ARGS((void *)NULL, 2.0f), after, done));
}

gpc_kernel *native_kernel(void)
{
    return test_kernel("extern \"C\" __global__ void native(int *out) { *out = 1; }", "native");
}

void require_cuda(const char *because)
{
    if (!test_backend_is("cuda"))
        test_skip("%s", because);
}

static void note(const struct stand_in_launch *launch)
{
    size_t i = seen.count++;
    if (i >= COUNT_OF(seen.launches))
        return;
    seen.launches[i] = *launch;
    if (strstr(launch->name, "scale")) {
        memcpy(&seen.factors[i], launch->params[1], sizeof seen.factors[i]);
        memcpy(&seen.portable[i], launch->params[2], sizeof seen.portable[i]);
    }
}

void watch_launches(void)
{
    stand_in_reset();
    seen = (struct seen){0};
    stand_in_watch(note);
}
