#include "cases/chain.h"

static const size_t bytes = CHAIN_ITEMS * sizeof(uint32_t);

void chain_open(struct chain *chain, const struct runtime *runtime, struct code code,
                const char *kernel, bool out_of_order)
{
    *chain = (struct chain){
        .runtime = runtime,
        .module = runtime->load(code),
        .stream = runtime->create_stream(out_of_order),
        .y = runtime->alloc(GPC_MEMORY_DEVICE, bytes),
        .x = runtime->alloc(GPC_MEMORY_DEVICE, bytes),
        .grid = make_grid(CHAIN_ITEMS, 1, 256, 1),
    };
    chain->kernel = runtime->create_kernel(chain->module, kernel);
    const uint32_t *data = test_data(2 * bytes);
    runtime->upload(chain->stream, chain->y, data, bytes);
    runtime->upload(chain->stream, chain->x, data + CHAIN_ITEMS, bytes);
    runtime->finish(chain->stream);
}

void chain_run(struct chain *chain, size_t count)
{
    for (size_t i = 0; i < count; i++)
        chain_launch(chain, NULL, NULL);
    chain->runtime->finish(chain->stream);
    chain->steps += count;
}

bool chain_close(struct chain *chain)
{
    /* All the steps together turn y into y * of_y + x * of_x. */
    uint32_t of_y = 1, of_x = 0;
    for (size_t step = 0; step < chain->steps; step++) {
        of_y *= CHAIN_FACTOR;
        of_x = of_x * CHAIN_FACTOR + 1;
    }
    const struct runtime *runtime = chain->runtime;
    const uint32_t *y = read_back(runtime, chain->stream, chain->y, bytes);
    bool right = chain->steps > 0;
    for (uint32_t i = 0; i < CHAIN_ITEMS; i++)
        right &= y[i] == scramble(i) * of_y + scramble(CHAIN_ITEMS + i) * of_x;

    runtime->free(GPC_MEMORY_DEVICE, chain->y);
    runtime->free(GPC_MEMORY_DEVICE, chain->x);
    runtime->destroy_stream(chain->stream);
    destroy_kernel_of(runtime, chain->kernel);
    runtime->unload(chain->module);
    return right;
}
