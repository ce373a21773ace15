/* Commands, the lists that take them, and the engines that run them. */
#ifndef TESTS_LEVEL_ZERO_DRIVER_ENGINE_H
#define TESTS_LEVEL_ZERO_DRIVER_ENGINE_H

#include "driver.h"

#define EVENT_PARAMETERS ze_event_handle_t signal, uint32_t wait_count, ze_event_handle_t *waits
#define EVENT_ARGUMENTS signal, wait_count, waits

enum {
    MAX_USES = 48
};

/* The first member of a struct of `size` bytes, which is copied as bytes. */
struct command {
    struct list link;
    size_t size;
    void (*run)(const struct command *command); /* with no lock held; may be NULL */
    bool awaits_earlier, blocks_later;
    ze_event_handle_t signal;
    /* The handles of all that it needs. The last `wait_count` are the events that it waits for. */
    uint32_t use_count, wait_count;
    void *uses[MAX_USES];
    struct object *source; /* the regular list that it is being executed from, or NULL */
};
#define COMMAND(type, function)                                                                    \
    {                                                                                              \
        .size = sizeof(type), .run = function                                                      \
    }

/* A thread that runs what an immediate list or a queue is given. */
struct engine {
    struct list link;
    struct list commands; /* submitted and not ended, in order */
    uint64_t pending;
    uint32_t group;
    bool in_order, synchronous, running, stopping;
    pthread_cond_t wake;
    pthread_t thread;
};

struct command_list {
    struct object object;
    const struct device *device;
    uint32_t group;
    bool immediate, closed;
    struct engine engine; /* of an immediate list */
    struct list recorded; /* of a regular one */
};

/* engine.c */
void engine_start(struct engine *engine, const ze_command_queue_desc_t *desc);
void engine_stop(struct engine *engine);
void engine_submit(struct engine *engine, const struct command *command);
ze_result_t engine_synchronize(struct engine *engine, uint64_t timeout);
/* Hurries the engines until `done`, as the API's waits do. */
ze_result_t engines_wait(bool (*done)(const void *subject), const void *subject, uint64_t timeout);
void engines_wake(void);
void engines_drop_work(void);
void engines_await_idle(void);

/* list.c */
struct command *command_clone(const struct command *command);
void command_use(struct command *command, const struct command_list *list, const void *object);
/* Gives NULL for ordinary host memory. */
const struct memory *command_use_memory(struct command *command, const struct command_list *list,
                                        const void *pointer, size_t size);
ze_result_t command_append(struct command_list *list, struct command *command, EVENT_PARAMETERS);

#endif
