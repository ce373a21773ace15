/* Event times on the host's clock. The driver tells only the time between two events, as a float of
 * milliseconds, which after a day is good to 8 ms. So a duration is taken between the fence's own
 * two events, and its place is taken from an anchor event that is never left to grow old. */
#include "base/clock.h"
#include "backends/cuda_hip/backend.h"

enum {
    /* Two crystals drift apart by less than 2 us in this time. */
    ANCHOR_LIFE_NS = 20 * 1000 * 1000,
    DRIFT_DIVISOR = 10000,
    /* A sample is worse than this only if the thread was kept from looking. */
    PRECISE_NS = 10 * 1000,
    MAX_SAMPLES = 8,
    /* The clock's stream may share a hardware queue with long work, and the GPU with other
     * processes. A sample is waited for this many times as long as the anchor may be wrong. */
    PATIENCE = 100,
    MAX_WAIT_NS = 1000 * 1000 * 1000,
};

void OWN(clock_clear)(struct device_clock *clock)
{
    if (clock->anchor)
        driver.event_destroy(clock->anchor);
    if (clock->spare)
        driver.event_destroy(clock->spare);
    driver.stream_destroy(clock->stream);
}

static gpc_status create_missing(struct device_clock *clock)
{
    if (!clock->stream)
        TRY(CALL(stream_create, &clock->stream, STREAM_INDEPENDENT, 0));
    if (!clock->anchor)
        TRY(CALL(event_create, &clock->anchor, 0));
    if (!clock->spare)
        TRY(CALL(event_create, &clock->spare, 0));
    return GPC_OK;
}

/* Negative if `to` came first. */
static gpc_status elapsed_ns(driver_event from, driver_event to, int64_t *nanoseconds)
{
    float milliseconds;
    TRY(CALL(event_elapsed, &milliseconds, from, to));
    *nanoseconds = (int64_t)((double)milliseconds * 1e6);
    return GPC_OK;
}

static uint64_t error_at(const struct device_clock *clock, uint64_t now)
{
    return clock->error_ns + (now - clock->anchor_ns) / DRIFT_DIVISOR;
}

/* Readings of the host's clock around an event. */
struct sample {
    uint64_t recorded, last_pending, complete;
};

static gpc_status take_sample(struct device_clock *clock, struct sample *sample)
{
    uint64_t now = clock_now(), deadline = UINT64_MAX;
    if (clock->anchor_ns)
        deadline = now + min_u64(PATIENCE * error_at(clock, now), MAX_WAIT_NS);
    sample->recorded = sample->last_pending = now;
    TRY(CALL(event_record, clock->spare, clock->stream));
    for (;;) {
        gpc_status status = POLL(event_query, clock->spare);
        sample->complete = clock_now();
        if (status != GPC_PENDING || sample->complete > deadline)
            return status;
        sample->last_pending = now;
        now = sample->complete;
    }
}

/* Makes a new event the anchor. As far as the sample allows, it keeps the time that the old anchor
 * gives it, so that times taken from both agree. */
static gpc_status move_anchor(struct device_clock *clock)
{
    struct sample sample;
    TRY(take_sample(clock, &sample));
    uint64_t time = sample.complete, error = sample.complete - sample.last_pending;
    if (clock->anchor_ns) {
        int64_t elapsed;
        TRY(elapsed_ns(clock->anchor, clock->spare, &elapsed));
        /* The host sees an event a little after it has happened. */
        uint64_t earliest = max_u64(sample.recorded, sample.last_pending - PRECISE_NS);
        time = min_u64(max_u64(clock->anchor_ns + (uint64_t)elapsed, earliest), time);
        error = min_u64(error, error_at(clock, sample.complete));
    }
    driver_event old = clock->anchor;
    clock->anchor = clock->spare;
    clock->spare = old;
    clock->anchor_ns = time;
    clock->error_ns = error;
    return GPC_OK;
}

static gpc_status refresh(struct device_clock *clock)
{
    if (clock->anchor_ns && clock_now() - clock->tried_ns < ANCHOR_LIFE_NS)
        return GPC_OK;
    TRY(create_missing(clock));
    gpc_status status;
    int samples = 0;
    do
        status = move_anchor(clock);
    while (status == GPC_OK && clock->error_ns > PRECISE_NS && ++samples < MAX_SAMPLES);
    clock->tried_ns = clock_now();
    return status == GPC_PENDING ? GPC_OK : status;
}

static gpc_status place(struct device_clock *clock, driver_event event, uint64_t *host_ns)
{
    TRY(refresh(clock));
    int64_t elapsed;
    TRY(elapsed_ns(clock->anchor, event, &elapsed));
    *host_ns = min_u64(clock->anchor_ns + (uint64_t)elapsed, clock_now());
    return GPC_OK;
}

static gpc_status read_times(struct native_fence *fence, uint64_t *started_ns, uint64_t *ended_ns)
{
    int64_t duration;
    TRY(elapsed_ns(fence->start, fence->end, &duration));

    struct device_clock *clock = &fence->device->clock;
    pthread_mutex_lock(&clock->lock);
    gpc_status status = place(clock, fence->end, ended_ns);
    pthread_mutex_unlock(&clock->lock);
    TRY(status);
    *started_ns = *ended_ns - (uint64_t)(duration > 0 ? duration : 0);
    return GPC_OK;
}

gpc_status OWN(fence_times)(struct native_fence *fence, uint64_t *started_ns, uint64_t *ended_ns)
{
    RETURN_IN(fence->device, read_times(fence, started_ns, ended_ns));
}
