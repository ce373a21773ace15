/* The commands that give a device nothing to do: markers and barriers. */
#include "core/schedule/queue.h"

static const struct command_type marker_type = {
    .kind = GPC_COMMAND_MARKER,
    .flags = COMMAND_JOINS,
    .size = sizeof(struct command),
    .submit = command_submit_nothing,
};

static const struct command_type barrier_type = {
    .kind = GPC_COMMAND_BARRIER,
    .flags = COMMAND_JOINS | COMMAND_GATES,
    .size = sizeof(struct command),
    .submit = command_submit_nothing,
};

gpc_status enqueue_forgiving(gpc_queue *queue, const gpc_wait_list *after, gpc_event **done)
{
    static const struct command_type type = {.kind = GPC_COMMAND_MARKER,
                                             .flags = COMMAND_FORGIVES,
                                             .size = sizeof(struct command),
                                             .submit = command_submit_nothing};
    return enqueue(queue, &(struct command){&type}, after, done);
}

gpc_status gpc_enqueue_marker(gpc_queue *queue, const gpc_wait_list *after, gpc_event **done)
{
    API_ENTER();
    TRY(enqueue_begin(queue, done));
    return enqueue_public(queue, &(struct command){&marker_type}, after, done);
}

gpc_status gpc_enqueue_barrier(gpc_queue *queue, const gpc_wait_list *after, gpc_event **done)
{
    API_ENTER();
    TRY(enqueue_begin(queue, done));
    return enqueue_public(queue, &(struct command){&barrier_type}, after, done);
}
