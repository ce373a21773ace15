/* Waiting for a device. */
#include "queue.h"

gpc_status wait_for_queue(cl_command_queue queue)
{
    return gpc_queue_finish(queue->native);
}

gpc_status wait_for_event(cl_command_queue queue, gpc_event *event)
{
    (void)queue;
    return gpc_event_wait(event);
}
