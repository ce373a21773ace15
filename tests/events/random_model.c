#include "random_model.h"

#include "work.h"

#include <string.h>

uint32_t model_draw(struct model *model, uint32_t limit)
{
    model->random = model->random * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(model->random >> 33) % limit;
}

static void follow(struct model *model, int index, int earlier)
{
    struct node *node = &model->nodes[index];
    node->follows[earlier] = true;
    for (int i = 0; i < earlier; i++)
        node->follows[i] |= model->nodes[earlier].follows[i];
    node->fails |= model->nodes[earlier].fails;
}

static void wait_for(struct model *model, int index, int earlier)
{
    struct node *node = &model->nodes[index];
    node->waits[node->wait_count++] = earlier;
    model->nodes[earlier].has_event = true;
    follow(model, index, earlier);
}

static void follow_queue(struct model *model, int index)
{
    const struct node *node = &model->nodes[index];
    bool joins = node->queue % 2 == 0 || node->operation == MARKER || node->operation == BARRIER;
    for (int i = index - 1; i >= 0; i--)
        if (model->nodes[i].queue == node->queue && !node->follows[i] &&
            (joins || model->nodes[i].operation == BARRIER))
            follow(model, index, i);
}

static bool conflict(const struct node *a, const struct node *b)
{
    return a->to >= 0 && b->to >= 0 && (a->to == b->to || a->to == b->from || a->from == b->to);
}

/* Gives false if that takes too long a list. */
static bool order_conflicts(struct model *model, int index)
{
    const struct node *node = &model->nodes[index];
    for (int i = index - 1; i >= 0; i--) {
        if (node->follows[i] || !conflict(node, &model->nodes[i]))
            continue;
        if (node->wait_count == WAIT_LIMIT)
            return false;
        wait_for(model, index, i);
    }
    return true;
}

static int draw_cell(struct model *model, int place)
{
    return place * CELLS_EACH + (int)model_draw(model, CELLS_EACH);
}

static int draw_any_cell(struct model *model)
{
    int place = (int)model_draw(model, (uint32_t)model->devices + model->has_host_work);
    return draw_cell(model, place == model->devices ? DEVICES : place);
}

static void draw_operation(struct model *model, struct node *node)
{
    static const enum operation weighted[] = {BLEND,      BLEND,      BLEND,   BLEND,     STIR,
                                              FILL,       COPY,       COPY,    COPY,      MARKER,
                                              HOST_BLEND, HOST_BLEND, BARRIER, USER_EVENT};
    do
        node->operation = weighted[model_draw(model, COUNT_OF(weighted))];
    while ((node->operation == HOST_BLEND && !model->has_host_work) ||
           (node->operation == USER_EVENT && !model->has_user_events));
    node->queue = node->operation == USER_EVENT ? NO_QUEUE : (int)model_draw(model, QUEUES);
    node->key = model_draw(model, UINT32_MAX >> 1);
    node->to = node->from = -1;

    int place = node->operation == HOST_BLEND ? DEVICES : device_of_queue(model, node->queue);
    if (node->operation == COPY) {
        node->to = draw_any_cell(model);
        do
            node->from = draw_any_cell(model);
        while (node->from == node->to);
    } else if (node->operation <= HOST_BLEND) {
        node->to = draw_cell(model, place);
        node->from = node->operation == FILL ? -1 : draw_cell(model, place);
    }
    if (node->operation == STIR)
        node->key %= SLOW / 20;
}

static bool draw_node(struct model *model, int index)
{
    struct node *node = &model->nodes[index];
    *node = (struct node){.has_event = model_draw(model, 4) == 0};
    draw_operation(model, node);
    /* Late, because a failure soon reaches most of what comes after it. */
    if (node->operation == HOST_BLEND || node->operation == USER_EVENT)
        node->fails = node->injects_failure =
            model->has_failures && index > NODES / 2 && model_draw(model, 6) == 0;
    if (node->operation == USER_EVENT)
        return node->has_event = true;

    follow_queue(model, index);
    int recent = index - 1 - (int)model_draw(model, 6);
    if (recent >= 0 && (model->nodes[recent].operation == USER_EVENT || model_draw(model, 8) == 0))
        wait_for(model, index, recent);
    return order_conflicts(model, index);
}

void model_generate(struct model *model, uint64_t seed, int devices, bool recorded)
{
    model->random = seed * 0x9e3779b97f4a7c15U;
    /* One case in three is plain enough to become a native graph. */
    bool plain = seed % 3 == 0;
    model->devices = plain ? 1 : devices;
    model->has_host_work = !plain;
    model->has_user_events = !recorded && seed % 2;
    model->has_failures = seed % 4 == 1;
    for (int index = 0; index < NODES; index++)
        while (!draw_node(model, index))
            ;
    for (int cell = 0; cell < CELLS; cell++)
        for (int i = 0; i < WORDS; i++)
            model->cells[cell][i] = model_draw(model, UINT32_MAX >> 1);
}

void model_run(struct model *model)
{
    for (const struct node *node = model->nodes; node < model->nodes + NODES; node++) {
        for (int i = 0; i < WORDS && node->to >= 0 && !node->fails; i++) {
            uint32_t *to = &model->cells[node->to][i];
            uint32_t from = node->from < 0 ? node->key : model->cells[node->from][i];
            if (node->operation == BLEND || node->operation == HOST_BLEND)
                *to = mixed(*to, from, node->key);
            else
                *to = node->operation == STIR ? stirred(from, node->key) : from;
        }
    }
}
