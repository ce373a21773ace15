/* What random cases are made of, and what they must give. It calls nothing of the library. */
#ifndef TESTS_EVENTS_RANDOM_MODEL_H
#define TESTS_EVENTS_RANDOM_MODEL_H

#include <stdbool.h>
#include <stdint.h>

enum {
    NODES = 200,
    QUEUES = 4, /* the odd ones are out of order */
    DEVICES = 2,
    CELLS_EACH = 6, /* on each device, and then on the host */
    CELLS = (DEVICES + 1) * CELLS_EACH,
    WORDS = 8, /* in a cell */
    WAIT_LIMIT = 12,
    NO_QUEUE = -1,
};

enum operation {
    BLEND,
    STIR,
    FILL,
    COPY,
    HOST_BLEND,
    MARKER,
    BARRIER,
    USER_EVENT
};

struct node {
    enum operation operation;
    int queue;
    int to, from; /* cells, or -1 */
    uint32_t key;
    bool has_event, injects_failure;
    int wait_count, waits[WAIT_LIMIT];
    bool follows[NODES]; /* directly or not */
    bool fails;
};

struct model {
    uint64_t random;
    int devices;
    bool has_host_work, has_user_events, has_failures;
    struct node nodes[NODES];
    uint32_t cells[CELLS][WORDS];
};

static inline int device_of_queue(const struct model *model, int queue)
{
    return queue / 2 % model->devices;
}

uint32_t model_draw(struct model *model, uint32_t limit);
void model_generate(struct model *model, uint64_t seed, int devices, bool recorded);

/* Runs the nodes that do not fail, one after another, on `cells`. */
void model_run(struct model *model);

#endif
