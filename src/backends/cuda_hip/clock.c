/* Event times on the host's clock. The driver tells only the time between two events, as a float of
 * milliseconds, which after a day is good to 8 ms. So a duration is taken between the fence's own
 * two events, and its place is taken from an anchor event that is never left to grow old. */
#include "base/clock.h"
#include "backends/cuda_hip/backend.h"

enum {
    /* Two crystals drift apart by less than 2 us in this time. */
    ANCHOR_LIFE_NS = 20 * 1000 * 1000,
    /* Each narrows the anchor down, and any of them may be slow. */
    SAMPLES = 3,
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

/* The clock's stream may share a hardware queue with long work. The older the anchor, the longer a
 * new one is worth waiting for. */
static uint64_t give_up_time(const struct device_clock *clock, uint64_t now)
{
    if (!clock->anchor_ns)
        return UINT64_MAX;
    return now + max_u64(now - clock->anchor_ns, ANCHOR_LIFE_NS) / 64;
}

/* Makes a new event the anchor. It happened between two readings of the host's clock, and within
 * those it keeps the time that the old anchor gives it, so that times taken from both agree. */
static gpc_status move_anchor(struct device_clock *clock)
{
    uint64_t before = clock_now();
    uint64_t deadline = give_up_time(clock, before);
    TRY(CALL(event_record, clock->spare, clock->stream));
    gpc_status status;
    uint64_t after;
    do {
        status = POLL(event_query, clock->spare);
        after = clock_now();
    } while (status == GPC_PENDING && after < deadline);
    TRY(status);

    uint64_t expected = after;
    if (clock->anchor_ns) {
        int64_t elapsed;
        TRY(elapsed_ns(clock->anchor, clock->spare, &elapsed));
        expected = clock->anchor_ns + (uint64_t)elapsed;
    }
    driver_event old = clock->anchor;
    clock->anchor = clock->spare;
    clock->spare = old;
    clock->anchor_ns = min_u64(max_u64(expected, before), after);
    return GPC_OK;
}

static gpc_status refresh(struct device_clock *clock)
{
    uint64_t now = clock_now();
    if (clock->anchor_ns && now - clock->tried_ns < ANCHOR_LIFE_NS)
        return GPC_OK;
    TRY(create_missing(clock));
    clock->tried_ns = now;

    for (int i = 0; i < SAMPLES; i++) {
        gpc_status status = move_anchor(clock);
        if (status != GPC_OK)
            return status == GPC_PENDING ? GPC_OK : status;
    }
    return GPC_OK;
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
