/* Transfers that the host carries out. The block is cut into pieces, which the threads of the crew
 * take in turn. Each thread has two pinned stages, so that it copies one piece with the processor
 * while the device moves another. */
#include "core/memory/channel.h"
#include "core/memory/transfer.h"

enum {
    MIN_PIECE = 256 << 10,
    /* Enough that the first and last piece, which overlap with nothing, are a small part. */
    PIECES_PER_THREAD = 2,
    /* Waking a thread for less costs more than it saves. */
    BYTES_PER_THREAD = 256 << 10,
};

struct staging {
    struct transfer transfer;
    struct tiling tiling;
    _Atomic uint64_t next; /* piece */
};

struct piece {
    gpc_position origin;
    gpc_extent extent;
    struct native_pitched to, from, staged;
};

static bool take_piece(struct staging *staging, struct piece *piece)
{
    uint64_t index = atomic_fetch_add_explicit(&staging->next, 1, memory_order_relaxed);
    if (index >= staging->tiling.count)
        return false;
    tiling_piece(&staging->tiling, index, &piece->origin, &piece->extent);
    piece->to = block_at(&staging->transfer.to.block, piece->origin);
    if (!staging->transfer.pattern)
        piece->from = block_at(&staging->transfer.from.block, piece->origin);
    return true;
}

static gpc_status work_on_host(void *job)
{
    const struct transfer *transfer = &((struct staging *)job)->transfer;
    for (struct piece piece; take_piece(job, &piece);) {
        if (transfer->pattern)
            block_fill(&piece.to, &piece.extent, transfer->pattern, transfer->pattern_size,
                       piece.origin.x % transfer->pattern_size);
        else
            block_copy(&piece.to, &piece.from, &piece.extent);
    }
    return GPC_OK;
}

static gpc_status upload(struct staging *staging, struct channel *channel)
{
    gpc_device *device = channel->device;
    struct piece piece;
    for (uint64_t turn = 0; take_piece(staging, &piece); turn++) {
        struct stage *stage = &channel->stages[turn % 2];
        TRY(turn < 2 ? channel_prepare_stage(channel, stage)
                     : device->backend->fence.wait(stage->fence));
        struct native_pitched staged = block_packed(stage->memory, &piece.extent);
        block_copy_for_device(&staged, &piece.from, &piece.extent);
        TRY(copy_on_stream(device, channel->stream, piece.to, staged, piece.extent, stage->fence));
    }
    return GPC_OK;
}

static gpc_status copy_and_wait(gpc_device *device, struct native_pitched to,
                                struct native_pitched from, gpc_extent extent)
{
    struct channel *channel;
    TRY(channel_acquire(device, &channel));
    return channel_release(channel,
                           copy_on_stream(device, channel->stream, to, from, extent, NULL));
}

/* A device writes slowly to lines that a processor has cached, so small pieces take turns. */
static void *stage_next(struct stage *stage, size_t bytes)
{
    size_t start = stage->used + bytes <= STAGE_SIZE ? stage->used : 0;
    stage->used = align_up(start + bytes, HEAP_MIN_GRANULE);
    return (char *)stage->memory + start;
}

static gpc_status download(struct staging *staging, struct channel *channel, gpc_status *delivery)
{
    gpc_device *device = channel->device;
    const struct place *to = &staging->transfer.to;
    struct piece pieces[2];
    bool more = true;
    for (uint64_t turn = 0; more && *delivery == GPC_OK; turn++) {
        struct piece *piece = &pieces[turn % 2];
        struct stage *stage = &channel->stages[turn % 2];
        more = take_piece(staging, piece);
        if (more) {
            TRY(channel_prepare_stage(channel, stage));
            piece->staged =
                block_packed(stage_next(stage, extent_volume(&piece->extent)), &piece->extent);
            TRY(copy_on_stream(device, channel->stream, piece->staged, piece->from, piece->extent,
                               stage->fence));
        }
        if (turn == 0)
            continue;

        piece = &pieces[(turn - 1) % 2];
        stage = &channel->stages[(turn - 1) % 2];
        TRY(device->backend->fence.wait(stage->fence));
        if (place_is_on_host(to))
            block_copy(&piece->to, &piece->staged, &piece->extent);
        else
            *delivery = copy_and_wait(to->owner, piece->to, piece->staged, piece->extent);
    }
    return GPC_OK;
}

static gpc_status work_through_stages(void *job)
{
    struct staging *staging = job;
    bool uploading = place_is_on_host(&staging->transfer.from);
    gpc_device *device = uploading ? staging->transfer.to.owner : staging->transfer.from.owner;
    struct channel *channel;
    gpc_status delivery = GPC_OK; /* apart, because it is another device's */
    gpc_status status = channel_acquire(device, &channel);
    if (status == GPC_OK)
        status = channel_release(channel, uploading ? upload(staging, channel)
                                                    : download(staging, channel, &delivery));
    if (status == GPC_OK)
        status = delivery;
    if (status != GPC_OK)
        staging->next = staging->tiling.count;
    return status;
}

/* A device that can do the copy by itself, or NULL. */
static gpc_device *direct_device(const struct transfer *copy)
{
    if (!place_is_on_host(&copy->from) && place_reach(&copy->to, copy->from.owner) != REACH_NONE)
        return copy->from.owner;
    if (!place_is_on_host(&copy->to) && place_reach(&copy->from, copy->to.owner) != REACH_NONE)
        return copy->to.owner;
    return NULL;
}

gpc_status staging_run(const struct command *command, gpc_device *device)
{
    struct staging staging = {.transfer = *transfer_of(command)};
    struct transfer *transfer = &staging.transfer;
    if (!transfer->pattern)
        blocks_flatten(&transfer->to.block, &transfer->from.block, &transfer->extent);
    gpc_device *direct = direct_device(transfer);
    if (direct)
        return copy_and_wait(direct, transfer->to.block, transfer->from.block, transfer->extent);

    struct crew *crew = &memory_of(device)->crew;
    uint64_t bytes = extent_volume(&transfer->extent);
    uint64_t hands = min_u64(divide_up(bytes, BYTES_PER_THREAD), crew->limit + 1);
    uint64_t piece = align_up(bytes / hands / PIECES_PER_THREAD, MIN_PIECE);
    staging.tiling = tiling_of(&transfer->extent, min_u64(max_u64(piece, MIN_PIECE), STAGE_SIZE));
    bool on_host = place_is_on_host(&transfer->to) && place_is_on_host(&transfer->from);
    return crew_run(crew, hands, on_host ? work_on_host : work_through_stages, &staging);
}
