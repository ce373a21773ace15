#include "core/schedule/relay.h"

#include "core/schedule/watcher.h"

#include <stdlib.h>
#include <string.h>

#define RING_SIZE (2u << 20)
#define RING_ENTRIES 2048u
#define RING_LIMIT 32 /* for each device */
#define COPY_LIMIT (128u << 10)
#define CACHE_LINE 64
#define KERNEL_COPY_LIMIT 512      /* bytes, and so items of one group */
#define EXAMINED_AFTER_UPLOAD 1024 /* kernels */

/* A lane gets a checkpoint after this many bytes or copies, so that its feeder waits for the device
 * before the ring is full. That is not done behind work that may itself be waiting for the feeder:
 * there the ring fills, and later copies are deferred. */
#define CHECKPOINT_BYTES (RING_SIZE / 16)
#define CHECKPOINT_COPIES (RING_ENTRIES / 8)

struct ring_entry {
    uint64_t sequence;
    char *deliver_to; /* NULL for an upload */
    uint32_t offset, bytes;
};

/* Rings last as long as their device, because a driver may wait for all its work before it frees
 * pinned memory. That also lets a thread lock one that has just gone to another lane. */
struct ring {
    struct ring *next_spare, *next_of_device;
    char *memory;
    pthread_mutex_t lock;      /* guards the rest, and takes no other */
    struct timeline *timeline; /* of the lane that has it */
    uint32_t head;             /* where the next copy goes if it fits */
    /* Entries are numbered in the order that they were added. The device may still be using those
     * from `oldest` on, and those from `delivered` on may be downloads that have yet to arrive. */
    uint32_t oldest, delivered, next;
    uint32_t surveyed; /* what `next` was at the last relay_survey() */
    struct ring_entry entries[RING_ENTRIES];
};

static struct ring_entry *entry_at(struct ring *ring, uint32_t index)
{
    return &ring->entries[index % RING_ENTRIES];
}

static struct ring *create_ring(gpc_device *device)
{
    struct ring *ring = calloc(1, sizeof *ring);
    void *memory = NULL;
    if (!ring ||
        device->backend->memory.alloc(device->native, GPC_MEMORY_HOST, 0, RING_SIZE, &memory)) {
        free(ring);
        return NULL;
    }
    ring->memory = memory;
    pthread_mutex_init(&ring->lock, NULL);
    ring->next_of_device = device->rings;
    while (!atomic_compare_exchange_weak(&device->rings, &ring->next_of_device, ring))
        ;
    return ring;
}

static struct ring *take_ring(gpc_device *device, struct lane *lane)
{
    gpc_context *context = device->object.context;
    pthread_mutex_lock(&context->lock);
    struct ring *ring = device->spare_rings;
    if (ring)
        device->spare_rings = ring->next_spare;
    pthread_mutex_unlock(&context->lock);
    if (!ring && device->ring_count < RING_LIMIT && (ring = create_ring(device)))
        device->ring_count++;
    if (!ring)
        return NULL;
    pthread_mutex_lock(&ring->lock);
    ring->timeline = &lane->timeline;
    ring->oldest = ring->delivered = ring->next;
    pthread_mutex_unlock(&ring->lock);
    lane->timeline.ring = ring;
    return ring;
}

void relay_release(gpc_device *device, struct lane *lane)
{
    gpc_context *context = device->object.context;
    struct ring *ring = lane->timeline.ring;
    pthread_mutex_lock(&ring->lock);
    ring->timeline = NULL;
    lane->timeline.undelivered = UINT64_MAX; /* a lost device has nothing to deliver */
    pthread_mutex_unlock(&ring->lock);
    lane->timeline.ring = NULL;
    pthread_mutex_lock(&context->lock);
    ring->next_spare = device->spare_rings;
    device->spare_rings = ring;
    pthread_mutex_unlock(&context->lock);
}

void relay_destroy_rings(gpc_device *device)
{
    for (struct ring *ring; (ring = device->rings);) {
        device->rings = ring->next_of_device;
        device->backend->memory.free(device->native, GPC_MEMORY_HOST, ring->memory);
        pthread_mutex_destroy(&ring->lock);
        free(ring);
    }
}

void relay_deliver(struct timeline *timeline, uint64_t completed)
{
    struct ring *ring = timeline->ring;
    if (!ring)
        return;
    pthread_mutex_lock(&ring->lock);
    if (ring->timeline == timeline) {
        uint64_t undelivered = UINT64_MAX;
        for (; ring->delivered != ring->next; ring->delivered++) {
            const struct ring_entry *entry = entry_at(ring, ring->delivered);
            if (!entry->deliver_to)
                continue;
            if (entry->sequence > completed) {
                undelivered = entry->sequence;
                break;
            }
            memcpy(entry->deliver_to, ring->memory + entry->offset, entry->bytes);
        }
        atomic_store_explicit(&timeline->undelivered, undelivered, memory_order_release);
    }
    pthread_mutex_unlock(&ring->lock);
}

struct relay_survey relay_survey(gpc_context *context)
{
    struct relay_survey survey = {0};
    for (uint32_t i = 0; i < context->device_count; i++) {
        for (struct ring *ring = context->devices[i]->rings; ring; ring = ring->next_of_device) {
            pthread_mutex_lock(&ring->lock);
            bool pending = ring->timeline && ring->timeline->undelivered != UINT64_MAX;
            survey.in_use |= pending || ring->surveyed != ring->next;
            survey.overdue |= pending && (int32_t)(ring->surveyed - ring->delivered) > 0;
            ring->surveyed = ring->next;
            pthread_mutex_unlock(&ring->lock);
        }
    }
    return survey;
}

/* Whether a download that has yet to be delivered will write any of these bytes. */
static bool is_awaited(struct ring *ring, const void *pointer, size_t bytes)
{
    uintptr_t start = (uintptr_t)pointer;
    for (uint32_t index = ring->delivered; index != ring->next; index++) {
        const struct ring_entry *entry = entry_at(ring, index);
        uintptr_t other = (uintptr_t)entry->deliver_to;
        if (other && other < start + bytes && start < other + entry->bytes)
            return true;
    }
    return false;
}

static bool find_room(struct ring *ring, size_t bytes, size_t *offset)
{
    uint64_t completed = ring->timeline->completed;
    while (ring->oldest != ring->delivered && entry_at(ring, ring->oldest)->sequence <= completed)
        ring->oldest++;
    bool wraps = ring->head + bytes > RING_SIZE;
    *offset = wraps ? 0 : ring->head;
    if (ring->oldest == ring->next)
        return true;
    uint32_t tail = entry_at(ring, ring->oldest)->offset;
    if (ring->next - ring->oldest == RING_ENTRIES)
        return false;
    if (tail >= ring->head)
        return ring->head + bytes <= tail;
    return !wraps || bytes <= tail;
}

static void add_entry(struct ring *ring, const struct relayed_copy *relayed)
{
    const struct small_copy *copy = &relayed->copy;
    uint64_t sequence = relayed->lane->submitted;
    pthread_mutex_lock(&ring->lock);
    if (!copy->to_host && ring->delivered == ring->next)
        ring->delivered++;
    *entry_at(ring, ring->next++) =
        (struct ring_entry){sequence, copy->to_host ? copy->to : NULL, (uint32_t)relayed->offset,
                            (uint32_t)copy->bytes};
    ring->head = (uint32_t)align_up(relayed->offset + copy->bytes, CACHE_LINE);
    if (copy->to_host && ring->timeline->undelivered == UINT64_MAX)
        atomic_store_explicit(&ring->timeline->undelivered, sequence, memory_order_release);
    pthread_mutex_unlock(&ring->lock);
}

/* Takes the room in the ring, and gives the copy that the device is to make. */
static struct small_copy begin_copy(const struct relayed_copy *relayed, const gpc_device *device)
{
    struct small_copy copy = relayed->copy;
    struct lane *lane = relayed->lane;
    char *slot = lane->timeline.ring->memory + relayed->offset;
    add_entry(lane->timeline.ring, relayed);
    if (copy.to_host)
        watcher_expect_download(device->object.context);
    uint64_t share = max_u64(copy.bytes, CHECKPOINT_BYTES / CHECKPOINT_COPIES);
    if (relayed->slows_feeder)
        lane->until_checkpoint -=
            (int32_t)(lane_checkpoint_interval(device) * share / CHECKPOINT_BYTES);
    if (copy.to_host)
        copy.to = slot;
    else
        copy.from = memcpy(slot, copy.from, copy.bytes);
    return copy;
}

void relay_cancel(struct lane *lane, uint64_t sequence)
{
    struct ring *ring = lane->timeline.ring;
    if (!ring)
        return;
    pthread_mutex_lock(&ring->lock);
    for (uint32_t index = ring->delivered; index != ring->next; index++)
        if (entry_at(ring, index)->sequence >= sequence)
            entry_at(ring, index)->deliver_to = NULL;
    pthread_mutex_unlock(&ring->lock);
}

static gpc_status end_copy(const struct relayed_copy *relayed, gpc_status status)
{
    if (UNLIKELY(status != GPC_OK))
        relay_cancel(relayed->lane, relayed->lane->submitted);
    return status;
}

static gpc_status submit_relayed(const struct command *command, gpc_device *device,
                                 struct native_stream *stream, struct native_fence *signal)
{
    const struct relayed_copy *relayed = (const struct relayed_copy *)command;
    struct small_copy copy = begin_copy(relayed, device);
    return end_copy(relayed,
                    device->backend->memory.copy(stream, copy.to, copy.from, copy.bytes, signal));
}

/* In a burst of launches, a tiny copy is one more launch. */
static gpc_status gather_relayed(const struct command *command, gpc_queue *queue)
{
    const struct relayed_copy *relayed = (const struct relayed_copy *)command;
    gpc_device *device = queue->device;
    struct small_copy copy = begin_copy(relayed, device);
    const gpc_arg args[] = {{GPC_ARG_POINTER, sizeof(void *), (const void *)&copy.to},
                            {GPC_ARG_POINTER, sizeof(void *), (const void *)&copy.from}};
    struct launch launch = {device->native_copy_kernel,
                            args,
                            COUNT_OF(args),
                            {1, 0, {copy.bytes, 1, 1}, {0}, {(uint32_t)copy.bytes, 1, 1}, {0}},
                            {1, 1, 1},
                            0};
    return end_copy(relayed,
                    device->object.context->batcher->gather(queue, device->copy_kernel, &launch));
}

bool relay_overlooks_kernels(const gpc_queue *queue)
{
    return queue->object.context->shares_memory && !queue->examined_for_now &&
           (queue_traits(queue) & WORK_IS_KERNEL);
}

void relay_expect_uploads(gpc_queue *queue)
{
    if (relay_overlooks_kernels(queue))
        for (struct lane *lane = queue->lanes; lane < queue->lanes + LANE_LIMIT; lane++)
            lane->timeline.host_work = lane->submitted;
    atomic_store_explicit(&queue->examined_for_now, EXAMINED_AFTER_UPLOAD, memory_order_release);
    queue->quick = false;
}

bool relay_holds_back(gpc_queue *queue, const struct command *command)
{
    return (command_traits(command) & WORK_SEES_HOST) ||
           command_names_host_memory(queue->object.context, command);
}

/* Whether work that a copy would follow could still write ordinary host memory, or could be waiting
 * for the host. */
static bool follows_host_work(gpc_queue *queue, const struct lane *lane, const gpc_wait_list *after)
{
    if (timeline_has_host_work(&lane->timeline) || relay_overlooks_kernels(queue))
        return true;
    uint32_t traits = queue_traits(queue);
    for (size_t i = 0; after && i < after->count; i++)
        traits |= event_traits(after->events[i]);
    return traits & WORK_SEES_HOST;
}

bool relay_accepts(gpc_queue *queue, struct lane *lane, const struct command *command,
                   const gpc_wait_list *after, struct relayed_copy *relayed)
{
    static const struct command_type by_driver = {.kind = GPC_COMMAND_COPY,
                                                  .submit = submit_relayed};
    static const struct command_type tiny = {
        .kind = GPC_COMMAND_COPY, .submit = submit_relayed, .gather = gather_relayed};
    const struct small_copy *copy = &relayed->copy;
    if (!command->type->as_small_copy || !command->type->as_small_copy(command, &relayed->copy) ||
        copy->bytes > COPY_LIMIT || queue->exposed ||
        !(queue->device->description.info.capabilities & GPC_CAN_HOST_MEMORY))
        return false;
    bool behind_host = follows_host_work(queue, lane, after);
    if (copy->to_host ? watcher_prepare(queue->object.context) != GPC_OK : behind_host)
        return false;
    relayed->slows_feeder = !behind_host;
    struct ring *ring = lane->timeline.ring;
    if (!ring && !(ring = take_ring(queue->device, lane)))
        return false;
    /* The ring goes back when the queue runs dry, whether or not this copy uses it. */
    queue_note_work(queue);
    queue->quick &= !copy->to_host;
    bool is_tiny = copy->bytes <= KERNEL_COPY_LIMIT && copy->owner == queue->device &&
                   queue->device->copy_kernel;
    relayed->command.type = is_tiny ? &tiny : &by_driver;
    relayed->lane = lane;
    pthread_mutex_lock(&ring->lock);
    bool accepted = (copy->to_host || !is_awaited(ring, copy->from, copy->bytes)) &&
                    find_room(ring, copy->bytes, &relayed->offset);
    pthread_mutex_unlock(&ring->lock);
    return accepted;
}
