/* Streams batches through four stages that overlap: an upload, a kernel on the first device (the
 * GPU), a kernel on the last (the CPU), and a host task. Events are all that orders them. To see
 * it: GPUCOMPUTE_TRACE=pipeline.json ./pipeline and open the file in Perfetto. */
#include "check.h"

enum {
    BATCHES = 12,
    SLOTS = 4,
    ITEMS = 1 << 20,
    ROUNDS = 32,
    BUCKET = 256
};

static const char source[] =
    "kernel void scramble(global uint *values, int rounds) {"
    "    uint value = values[get_global_id(0)];"
    "    for (int i = 0; i < rounds; i++)"
    "        value = (value ^ value >> 15) * 2654435761u;"
    "    values[get_global_id(0)] = value;"
    "}"
    "kernel void sum(global uint *sums, global const uint *values, int bucket) {"
    "    uint total = 0;"
    "    for (int i = 0; i < bucket; i++)"
    "        total += values[get_global_id(0) * bucket + i];"
    "    sums[get_global_id(0)] = total;"
    "}";

struct stage {
    gpc_device *device;
    gpc_queue *queue;
    gpc_kernel *kernel;
};

/* The memory of one batch in flight. */
struct slot {
    uint32_t *on_gpu, *on_cpu, *sums;
    gpc_event *free; /* when its last batch has left it */
};

struct batch {
    const uint32_t *input;
    uint32_t sums[ITEMS / BUCKET];
};

/* The last stage checks one bucket in 64 against plain C. */
static gpc_status verify(void *user)
{
    const struct batch *batch = user;
    for (size_t bucket = 0; bucket < ITEMS / BUCKET; bucket += 64) {
        uint32_t total = 0;
        for (size_t i = 0; i < BUCKET; i++) {
            uint32_t value = batch->input[bucket * BUCKET + i];
            for (int round = 0; round < ROUNDS; round++)
                value = (value ^ value >> 15) * 2654435761U;
            total += value;
        }
        if (total != batch->sums[bucket])
            return GPC_ERROR_CANCELLED;
    }
    return GPC_OK;
}

static struct stage open_stage(gpc_device *device, const char *kernel)
{
    struct stage stage = {.device = device, .kernel = build_kernel(device, source, kernel)};
    check(gpc_queue_create(device, &GPC_QUEUE_DESC(.flags = GPC_QUEUE_OUT_OF_ORDER), &stage.queue));
    gpc_device_info info = GPC_DEVICE_INFO();
    check(gpc_device_query(device, &info));
    printf("%s runs on %s\n", kernel, info.name);
    return stage;
}

static void enqueue_batch(const struct stage *gpu, const struct stage *cpu, struct slot *slot,
                          struct batch *batch)
{
    const size_t bytes = ITEMS * sizeof(uint32_t);
    gpc_event *uploaded, *scrambled, *moved, *summed;
    check(gpc_enqueue_copy(gpu->queue, slot->on_gpu, batch->input, bytes,
                           slot->free ? GPC_AFTER(slot->free) : NULL, &uploaded));
    gpc_event_release(slot->free);
    check(gpc_enqueue_launch(gpu->queue, gpu->kernel, GPC_RANGE(ITEMS),
                             GPC_ARGS(slot->on_gpu, ROUNDS), GPC_AFTER(uploaded), &scrambled));
    check(gpc_enqueue_copy(gpu->queue, slot->on_cpu, slot->on_gpu, bytes, GPC_AFTER(scrambled),
                           &moved));
    check(gpc_enqueue_launch(cpu->queue, cpu->kernel, GPC_RANGE(ITEMS / BUCKET),
                             GPC_ARGS(slot->sums, slot->on_cpu, BUCKET), GPC_AFTER(moved),
                             &summed));
    check(gpc_enqueue_copy(cpu->queue, batch->sums, slot->sums, sizeof batch->sums,
                           GPC_AFTER(summed), &slot->free));
    check(gpc_enqueue_host_task(cpu->queue, verify, batch, GPC_AFTER(slot->free), NULL));
    gpc_event_release(uploaded);
    gpc_event_release(scrambled);
    gpc_event_release(moved);
    gpc_event_release(summed);
}

int main(void)
{
    static uint32_t input[BATCHES][ITEMS];
    static struct batch batches[BATCHES];
    for (uint32_t i = 0; i < BATCHES * ITEMS; i++)
        input[i / ITEMS][i % ITEMS] = i;

    gpc_context *context;
    check(gpc_context_create(NULL, &context));
    uint32_t last = gpc_context_device_count(context) - 1;
    struct stage gpu = open_stage(gpc_context_device(context, 0), "scramble");
    struct stage cpu = open_stage(gpc_context_device(context, last), "sum");
    struct slot slots[SLOTS];
    for (int i = 0; i < SLOTS; i++)
        slots[i] = (struct slot){.on_gpu = device_memory(gpu.device, sizeof input[0]),
                                 .on_cpu = device_memory(cpu.device, sizeof input[0]),
                                 .sums = device_memory(cpu.device, sizeof batches[0].sums)};

    for (int i = 0; i < BATCHES; i++) {
        batches[i].input = input[i];
        enqueue_batch(&gpu, &cpu, &slots[i % SLOTS], &batches[i]);
    }
    check(gpc_queue_finish(cpu.queue)); /* a failure in any stage reaches this */
    printf("%d batches agree with plain C\n", BATCHES);

    for (int i = 0; i < SLOTS; i++)
        gpc_event_release(slots[i].free);
    gpc_kernel_release(gpu.kernel);
    gpc_kernel_release(cpu.kernel);
    gpc_queue_release(gpu.queue);
    gpc_queue_release(cpu.queue);
    gpc_context_release(context);
    return 0;
}
