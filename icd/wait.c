/* Waiting for a GPU without keeping a core busy.
 *
 * A wait of libgpucompute either spins or, on a queue that asks for it, is woken late. An OpenCL
 * program cannot choose, and has both short waits and long ones. So a wait here polls without rest
 * at first, and then sleeps for a small share of the time that it has waited, which bounds how late
 * it can be. A CPU needs none of this, since its own waits sleep. */
#include "queue.h"

#include <time.h>

#define SPIN_NS 3000000
#define NAP_SHARE 64
#define LONGEST_NAP_NS 1000000

static uint64_t now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static bool is_on_cpu(cl_command_queue queue)
{
    return queue->device->info->type == GPC_DEVICE_CPU;
}

static gpc_status poll_until_ended(gpc_event *event, uint64_t start_ns)
{
    gpc_status status;
    while ((status = gpc_event_poll(event)) == GPC_PENDING) {
        uint64_t waited_ns = now_ns() - start_ns;
        long nap_ns = (long)MIN(waited_ns / NAP_SHARE, LONGEST_NAP_NS);
        if (waited_ns > SPIN_NS)
            nanosleep(&(struct timespec){.tv_nsec = nap_ns}, NULL);
    }
    return status;
}

gpc_status wait_for_event(cl_command_queue queue, gpc_event *event)
{
    return is_on_cpu(queue) ? gpc_event_wait(event) : poll_until_ended(event, now_ns());
}

/* Another thread may keep the queue busy for ever, so a long wait is for a marker. Only
 * gpc_queue_finish() clears a failure. */
gpc_status wait_for_queue(cl_command_queue queue)
{
    uint64_t start_ns = now_ns();
    while (!is_on_cpu(queue) && gpc_queue_poll(queue->native) == GPC_PENDING) {
        if (now_ns() - start_ns < SPIN_NS)
            continue;
        gpc_event *marker;
        if (gpc_enqueue_marker(queue->native, NULL, &marker) != GPC_OK)
            break;
        gpc_status status = poll_until_ended(marker, start_ns);
        gpc_event_release(marker);
        if (status == GPC_OK && gpc_queue_poll(queue->native) == GPC_PENDING)
            return GPC_OK;
        break;
    }
    return gpc_queue_finish(queue->native);
}
