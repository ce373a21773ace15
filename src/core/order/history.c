#include "core/order/history.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define UNSEEN UINT64_MAX

static uint64_t bit_of(size_t slot)
{
    return UINT64_C(1) << slot % 64;
}

/* The first slot from this one on whose bit is set, or HISTORY_SLOTS. */
static size_t next_member(const struct past *past, size_t slot)
{
    for (; slot < HISTORY_SLOTS; slot = (slot / 64 + 1) * 64) {
        uint64_t rest = past->bits[slot / 64] >> slot % 64;
        if (rest)
            return slot + (size_t)__builtin_ctzll(rest);
    }
    return HISTORY_SLOTS;
}

#define for_each_member(slot, past)                                                                \
    for (size_t slot = next_member(past, 0); (slot) < HISTORY_SLOTS;                               \
         (slot) = next_member(past, (slot) + 1))

static void exclude(struct past *past, size_t slot)
{
    past->bits[slot / 64] &= ~bit_of(slot);
}

/* Clears the bits of slots that have gone to other commands since the past was last looked at. */
static void refresh(const struct history *history, struct past *past)
{
    if (history->serial - past->as_of <= HISTORY_SLOTS) {
        while (past->as_of < history->serial)
            exclude(past, history->taken[++past->as_of % HISTORY_SLOTS]);
        return;
    }
    for_each_member (slot, past)
        if (history->slots[slot].serial > past->as_of)
            exclude(past, slot);
    past->as_of = history->serial;
}

static void join(const struct history *history, struct past *into, struct past *from)
{
    refresh(history, into);
    refresh(history, from);
    for (size_t word = 0; word < COUNT_OF(into->bits); word++)
        into->bits[word] |= from->bits[word];
    into->host_time = max_u64(into->host_time, from->host_time);
}

/* Of a slot that is in use, and a past that is fresh. */
static bool includes(const struct history *history, const struct past *past, size_t slot)
{
    return (past->bits[slot / 64] & bit_of(slot)) ||
           history->slots[slot].seen_at <= past->host_time;
}

static void free_slot(struct history *history, struct remembered *slot)
{
    history->piece_count -= slot->footprint.piece_count;
    footprint_clear(&slot->footprint);
    free(slot->kernel);
    history->count--;
    *slot = (struct remembered){0};
    while (history->slots_used && !history->slots[history->slots_used - 1].serial)
        history->slots_used--;
}

void history_init(struct history *history)
{
    pthread_mutex_init(&history->lock, NULL);
    list_init(&history->pending);
}

void history_clear(struct history *history)
{
    while (history->slots_used)
        free_slot(history, &history->slots[history->slots_used - 1]);
    pthread_mutex_destroy(&history->lock);
}

void history_enqueue(struct history *history, struct declared *command, bool follows_host)
{
    pthread_mutex_lock(&history->lock);
    command->enqueued_at = history->host_time;
    command->past->as_of = history->serial;
    command->past->host_time = follows_host ? history->host_time : 0;
    list_append(&history->pending, &command->link);
    pthread_mutex_unlock(&history->lock);
}

static void take_in_predecessors(const struct history *history, struct declared *command)
{
    for (size_t i = 0; i < command->follows.count; i++)
        join(history, command->past, command->follows.items[i]);
    pasts_clear(&command->follows);
}

void history_start(struct history *history, struct declared *command)
{
    pthread_mutex_lock(&history->lock);
    take_in_predecessors(history, command);
    pthread_mutex_unlock(&history->lock);
}

void history_end(struct history *history, struct declared *command)
{
    pthread_mutex_lock(&history->lock);
    take_in_predecessors(history, command);
    for (size_t i = 0; i < command->feeds.count; i++)
        join(history, command->feeds.items[i], command->past);
    list_remove(&command->link);
    pthread_mutex_unlock(&history->lock);
    pasts_clear(&command->feeds);
}

static void describe_side(char *text, size_t size, const struct footprint_layer *layer,
                          const char *kernel, const struct call_site *site)
{
    static const char *const verbs[] = {
        [TOUCH_READ] = "reads", [TOUCH_WRITE] = "writes",    [TOUCH_ATOMIC] = "atomically changes",
        [TOUCH_POLL] = "reads", [TOUCH_ALLOC] = "allocates", [TOUCH_FREE] = "frees",
    };
    const char *where = layer->places ? layer->places->name(layer->places, layer->place) : NULL;
    char number[64];
    snprintf(number, sizeof number, "command %" PRIu64 " of queue %" PRIu64, site->number,
             site->queue);
    if (kernel)
        snprintf(text, size, "kernel \"%.200s\" %s it at %.400s (%s, %s)", kernel,
                 verbs[layer->kind], where ? where : "an unknown line", site->function, number);
    else
        snprintf(text, size, "%s %s it (%s)", site->function, verbs[layer->kind], number);
}

/* Also frees the slots that are of no more use. If the command stands in for one of those and is
 * then found to race, nothing is lost but a second report on the same bytes. */
static bool find_race(struct history *history, const struct declared *command, const char *kernel,
                      const struct footprint *footprint, struct race *race)
{
    uint64_t known_to_all = CONTAINER_OF(history->pending.next, struct declared, link)->enqueued_at;
    for (size_t index = 0; index < history->slots_used; index++) {
        struct remembered *other = &history->slots[index];
        struct footprint_clash clash;
        if (!other->serial)
            continue;
        if (includes(history, command->past, index)) {
            if (other->seen_at <= known_to_all || other->footprint.hash == footprint->hash)
                free_slot(history, other);
        } else if (spans_overlap(other->footprint.lines, footprint->lines) &&
                   footprints_clash(&other->footprint, footprint, &clash)) {
            race->address = clash.address;
            describe_side(race->sides[0], sizeof race->sides[0], clash.layers[0], other->kernel,
                          &other->site);
            describe_side(race->sides[1], sizeof race->sides[1], clash.layers[1], kernel,
                          &command->site);
            return true;
        }
    }
    return false;
}

/* The oldest that the command follows or shares a queue with, or else the oldest of all. This way
 * one busy queue does not push out the few commands of another. */
static struct remembered *choose_victim(struct history *history, const struct declared *command)
{
    size_t victim = 0;
    uint64_t lowest = UINT64_MAX;
    for (size_t index = 0; index < history->slots_used; index++) {
        uint64_t serial = history->slots[index].serial;
        bool is_related = history->slots[index].site.queue == command->site.queue ||
                          includes(history, command->past, index);
        uint64_t rank = serial + (is_related ? 0 : history->serial);
        if (serial && rank < lowest) {
            lowest = rank;
            victim = index;
        }
    }
    return &history->slots[victim];
}

static size_t take_slot(struct history *history, const struct declared *command, size_t piece_count)
{
    while (history->slots_used && history->piece_count + piece_count > HISTORY_PIECES)
        free_slot(history, choose_victim(history, command));
    /* The search is spared if there is no gap. */
    size_t index = history->count++ == history->slots_used ? history->slots_used : 0;
    while (index < history->slots_used && history->slots[index].serial)
        index++;
    if (index == HISTORY_SLOTS) {
        struct remembered *victim = choose_victim(history, command);
        free_slot(history, victim);
        index = (size_t)(victim - history->slots);
    }
    history->slots_used = max_u64(history->slots_used, index + 1);
    history->piece_count += piece_count;
    return index;
}

bool history_judge(struct history *history, struct declared *command, const char *kernel,
                   struct footprint *footprint, struct race *race)
{
    if (footprint->piece_count == 0)
        return false;
    struct past *past = command->past;
    pthread_mutex_lock(&history->lock);
    refresh(history, past);
    bool found = find_race(history, command, kernel, footprint, race);
    if (!found) {
        size_t index = take_slot(history, command, footprint->piece_count);
        /* Without memory for the name, a report would only give the call. */
        history->slots[index] = (struct remembered){++history->serial, UNSEEN, *footprint,
                                                    command->site, kernel ? strdup(kernel) : NULL};
        history->taken[history->serial % HISTORY_SLOTS] = (uint16_t)index;
        *footprint = (struct footprint){0};
        past->bits[index / 64] |= bit_of(index);
        past->as_of = history->serial;
    }
    pthread_mutex_unlock(&history->lock);
    return found;
}

void history_tell_host(struct history *history, struct past *past)
{
    pthread_mutex_lock(&history->lock);
    history->host_time++;
    refresh(history, past);
    for_each_member (slot, past)
        history->slots[slot].seen_at = min_u64(history->slots[slot].seen_at, history->host_time);
    pthread_mutex_unlock(&history->lock);
}

void history_ask_host(struct history *history, struct past *past)
{
    pthread_mutex_lock(&history->lock);
    past->host_time = history->host_time;
    pthread_mutex_unlock(&history->lock);
}

void history_forget(struct history *history, struct span bytes)
{
    pthread_mutex_lock(&history->lock);
    for (struct remembered *slot = history->slots; slot < history->slots + history->slots_used;
         slot++) {
        size_t before = slot->footprint.piece_count;
        footprint_cut(&slot->footprint, bytes);
        history->piece_count -= before - slot->footprint.piece_count;
        if (before && slot->footprint.piece_count == 0)
            free_slot(history, slot);
    }
    pthread_mutex_unlock(&history->lock);
}

bool history_is_settled(struct history *history, struct past *past)
{
    if (atomic_load(&past->refs) > 1)
        return false; /* a command may yet feed it */
    pthread_mutex_lock(&history->lock);
    refresh(history, past);
    size_t slot = next_member(past, 0);
    while (slot < HISTORY_SLOTS && history->slots[slot].seen_at != UNSEEN)
        slot = next_member(past, slot + 1);
    pthread_mutex_unlock(&history->lock);
    return slot == HISTORY_SLOTS;
}
