#include "core/kernel/sequence.h"

#include "core/buffer/buffer.h"
#include "core/kernel/kernel.h"
#include "core/kernel/launch_images.h"
#include "core/kernel/launch_rules.h"
#include "core/schedule/submit.h"

#include <stdlib.h>

enum {
    USUAL_LAUNCHES = 12,
    USUAL_ARGUMENTS = 96,
};

struct sequence {
    struct command command;
    struct launch_command *launches; /* none is empty */
    size_t count;                    /* at least 1 */
};

static const struct sequence *sequence_of(const struct command *command)
{
    return (const struct sequence *)command;
}

#define for_each_launch(launch, command)                                                           \
    for (const struct launch_command *launch = sequence_of(command)->launches,                     \
                                     *end = (launch) + sequence_of(command)->count;                \
         (launch) < end; (launch)++)

static gpc_status submit_sequence(const struct command *command, gpc_device *device,
                                  struct native_stream *stream, struct native_fence *signal)
{
    for_each_launch (launch, command)
        TRY(device->backend->launch(stream, &launch->launch, launch + 1 == end ? signal : NULL));
    return GPC_OK;
}

/* The batcher counts launches, so each but the first is given a place of its own on the lane. */
static gpc_status gather_sequence(const struct command *command, gpc_queue *queue)
{
    const struct sequence *sequence = sequence_of(command);
    TRY(launch_type.gather(&sequence->launches[0].command, queue));
    for (size_t i = 1; i < sequence->count; i++)
        TRY(submit(queue, queue->lanes, &sequence->launches[i].command, NULL));
    return GPC_OK;
}

static void drop_sequence(struct command *copy)
{
    struct sequence *sequence = (struct sequence *)copy;
    for (size_t i = 0; i < sequence->count; i++)
        launch_type.drop(&sequence->launches[i].command);
    free(sequence->launches);
}

static gpc_status keep_sequence(struct command *copy)
{
    struct sequence *kept = (struct sequence *)copy, given = *kept;
    kept->launches = calloc(given.count, sizeof *kept->launches);
    if (!kept->launches)
        return error_no_memory();
    for (kept->count = 0; kept->count < given.count; kept->count++) {
        kept->launches[kept->count] = given.launches[kept->count];
        gpc_status status = launch_type.keep(&kept->launches[kept->count].command);
        if (status != GPC_OK) {
            drop_sequence(copy);
            return status;
        }
    }
    return GPC_OK;
}

static uint32_t traits_of_sequence(const struct command *command)
{
    uint32_t traits = 0;
    for_each_launch (launch, command)
        traits |= command_traits(&launch->command);
    return traits;
}

static void visit_pointers(const struct command *command, pointer_visitor *visit, void *state)
{
    for_each_launch (launch, command)
        launch_visit_pointers(&launch->command, visit, state);
}

static const char *label_sequence(const struct command *command)
{
    const struct sequence *sequence = sequence_of(command);
    return command_label(&sequence->launches[sequence->count - 1].command);
}

#define SEQUENCE_TYPE(...)                                                                         \
    {                                                                                              \
        .kind = GPC_COMMAND_LAUNCH, .size = sizeof(struct sequence), .keep = keep_sequence,        \
        .drop = drop_sequence, .label = label_sequence, .traits = traits_of_sequence,              \
        .visit_pointers = visit_pointers, __VA_ARGS__                                              \
    }

static const struct command_type sequence_type =
    SEQUENCE_TYPE(.submit = submit_sequence, .gather = gather_sequence);

/* A fence times only the launch that signals it, so an empty command marks the start. */
static gpc_status lower_timed(const struct command *command, gpc_queue *queue,
                              const gpc_wait_list *after, gpc_event **done)
{
    struct sequence sequence = *sequence_of(command);
    sequence.command.type = &sequence_type;
    if (!done)
        return enqueue(queue, &sequence.command, after, NULL);
    gpc_event *start;
    TRY(enqueue_empty(queue, GPC_COMMAND_MARKER, after, &start));
    gpc_status status = enqueue(queue, &sequence.command, &(gpc_wait_list){&start, 1}, done);
    if (status == GPC_OK)
        event_starts_with(*done, start);
    event_unref(start);
    return status;
}

static const struct command_type timed_sequence_type = SEQUENCE_TYPE(.lower = lower_timed);

size_t sequence_argument_count(const struct command *command)
{
    size_t count = 0;
    for_each_launch (launch, command)
        count += launch->launch.arg_count;
    return count;
}

size_t sequence_list_uses(const struct command *command, struct buffer_use *uses)
{
    size_t count = 0;
    for_each_launch (launch, command)
        count += launch_list_uses(&launch->command, uses + count);
    return count;
}

static size_t count_buffers(const struct launch *launch)
{
    size_t count = 0;
    for (const gpc_arg *arg = launch->args; arg < launch->args + launch->arg_count; arg++)
        count += arg->kind >= GPC_ARG_BUFFER && arg->kind <= GPC_ARG_BUFFER_OVERWRITE;
    return count;
}

/* A sequence_type in which each handle has become what the backend takes. */
struct translation {
    struct sequence sequence;
    ARRAY(struct launch_command) launches;
    ARRAY(gpc_arg) args;
    struct launch_command first_launches[USUAL_LAUNCHES];
    gpc_arg first_args[USUAL_ARGUMENTS];
};

/* The caller clears the translation, after a failure too. */
static gpc_status translate(const struct command *command, const struct buffer_use *uses,
                            struct translation *made)
{
    made->launches = (__typeof__(made->launches))ARRAY_IN(made->first_launches);
    made->args = (__typeof__(made->args))ARRAY_IN(made->first_args);
    TRY(array_reserve(&made->launches, sequence_of(command)->count));
    TRY(array_reserve(&made->args, sequence_argument_count(command)));
    for_each_launch (launch, command) {
        struct launch_command *bound = &made->launches.items[made->launches.count++];
        *bound = *launch;
        launch_translate_handles(bound, made->args.items + made->args.count, uses);
        uses += count_buffers(&launch->launch);
        made->args.count += launch->launch.arg_count;
    }
    made->sequence =
        (struct sequence){{&sequence_type}, made->launches.items, made->launches.count};
    return GPC_OK;
}

static void clear_translation(struct translation *translation)
{
    array_clear(&translation->launches);
    array_clear(&translation->args);
}

gpc_status sequence_copy_bound(const struct command *command, const struct buffer_use *uses,
                               struct command **copy)
{
    struct translation bound;
    gpc_context *context = sequence_of(command)->launches[0].kernel->object.context;
    gpc_status status = translate(command, uses, &bound);
    if (status == GPC_OK)
        status = command_copy(context, &bound.sequence.command, HOLD_NOTHING, copy);
    clear_translation(&bound);
    return status;
}

static gpc_status lower_sequence(const struct command *command, gpc_queue *queue,
                                 const gpc_wait_list *after, gpc_event **done)
{
    struct buffer_use first_uses[USUAL_ARGUMENTS];
    ARRAY(struct buffer_use) uses = ARRAY_IN(first_uses);
    TRY(array_reserve(&uses, sequence_argument_count(command)));
    struct translation bound;
    struct buffer_job job = {.command = &bound.sequence.command,
                             .uses = uses.items,
                             .count = sequence_list_uses(command, uses.items)};
    gpc_status status = translate(command, uses.items, &bound);
    if (queue->timed)
        bound.sequence.command.type = &timed_sequence_type;
    if (status == GPC_OK)
        status = job.count ? buffers_enqueue(queue, &job, after, done)
                           : enqueue(queue, job.command, after, done);
    clear_translation(&bound);
    array_clear(&uses);
    return status;
}

const struct command_type sequence_to_lower_type = SEQUENCE_TYPE(.lower = lower_sequence);

/* Checks a launch, and appends it unless it is empty. */
static gpc_status append(struct sequence *sequence, gpc_device *device, const gpc_launch *given)
{
    struct launch_command *launch = &sequence->launches[sequence->count];
    TRY(launch_prepare(device, given->kernel, given->range, given->args, launch));
    if (launch->command.type == &launch_with_handles_type) {
        if (launch_needs_stand_ins(launch))
            return error_set(GPC_ERROR_UNSUPPORTED,
                             "an image over a buffer, or over memory that the device has to copy, "
                             "needs a launch of its own");
        sequence->command.type = &sequence_to_lower_type;
    }
    sequence->count += !launch_is_empty(&launch->launch);
    return GPC_OK;
}

static gpc_status enqueue_all(gpc_queue *queue, const gpc_launch *launches, size_t count,
                              struct launch_command *room, const gpc_wait_list *after,
                              gpc_event **done)
{
    struct sequence sequence = {{queue->timed ? &sequence_to_lower_type : &sequence_type}, room, 0};
    for (size_t i = 0; i < count; i++) {
        gpc_status status = append(&sequence, queue->device, &launches[i]);
        if (status != GPC_OK)
            return error_prefix(status, "launch %zu", i);
    }
    const struct command *command = sequence.count == 0   ? command_empty(GPC_COMMAND_LAUNCH)
                                    : sequence.count == 1 ? &room->command
                                                          : &sequence.command;
    return enqueue_public(queue, command, after, done);
}

gpc_status gpc_enqueue_launches(gpc_queue *queue, const gpc_launch *launches, size_t count,
                                const gpc_wait_list *after, gpc_event **done)
{
    API_ENTER();
    TRY(enqueue_begin(queue, done));
    if (count)
        REQUIRE(launches);
    struct launch_command first_few[USUAL_LAUNCHES];
    ARRAY(struct launch_command) room = ARRAY_IN(first_few);
    TRY(array_reserve(&room, count));
    gpc_status status = enqueue_all(queue, launches, count, room.items, after, done);
    array_clear(&room);
    return status;
}
