/* One launch while it runs. All of it belongs to one thread. */
#ifndef BACKENDS_CHECK_RUN_H
#define BACKENDS_CHECK_RUN_H

#include "backends/backend.h"
#include "backends/check/module.h"
#include "backends/check/records.h"
#include "base/check_kernel.h"
#include "base/host_kernel.h"

#define WIDEST_SUB_GROUP 64

/* Memory */

/* What the launch knows of a region. */
struct shadow {
    struct region *region; /* referenced */
    struct chunk *chunks;  /* NULL if it has no races; the first holds the region's start */
    struct shadow *next;
};

/* A part of a region that the launch may use. */
struct area {
    uintptr_t start;
    size_t size;
    size_t stride; /* between the copies of a private variable, which has one for each stack */
    bool read_only;
    bool is_buffer;
    int argument; /* that points into it, or -1 */
    const struct check_variable *variable;
    struct shadow *shadow;
    struct range range; /* in the run's map; it includes the address just past the end */
};

struct touched_chunk {
    struct shadow *shadow;
    size_t index;
};

static inline uintptr_t chunk_start(struct touched_chunk touched)
{
    return (((uintptr_t)touched.shadow->region->start >> CHUNK_SHIFT) + touched.index)
           << CHUNK_SHIFT;
}

/* A place in the code, as reached through one chain of calls. Site 0 stands for any that there was
 * no room for, and for the outside of the kernel. */
struct site {
    uintptr_t address;
    uint32_t caller;
    uint32_t twin;     /* of a barrier: another site that is the same place in the source */
    struct area *area; /* that it accessed last */
};

/* Order between items */

/* What an item has acquired: all releases up to `tick` through the addresses whose bits are set. */
struct knowledge {
    uint64_t addresses, tick;
};

/* What a fence covers: the accesses before these ticks, by the item and by those around it. */
struct cover {
    uint64_t item, sub_group, group;
};

enum scope {
    SCOPE_GROUP,
    SCOPE_DEVICE,
    SCOPE_COUNT
};

/* An atomic write that follows a fence. */
struct release {
    uint64_t tick, addresses;
    uint32_t item;
    struct cover covers[SCOPE_COUNT];
};

struct standing {
    struct knowledge known;
    struct knowledge glimpsed; /* by relaxed loads, and known after a fence */
    struct cover covers[SCOPE_COUNT];
    uint32_t new_fences; /* a bit for each scope, since the last barrier */
    uint64_t met_at;
};

struct ordering {
    uint64_t tick;
    uint64_t group_tick, local_tick, global_tick; /* of the group's start and its last barriers */
    uint64_t barrier_tick;                        /* whatever its flags */
    ARRAY(uint64_t) group_ticks;
    /* For each sub-group, when all of it last met, for global memory and then for local. */
    uint64_t (*whole_meetings)[2];
    /* For each item and lane, the latest tick of that lane that smaller meetings have passed on to
     * the item. It starts as NULL. */
    uint64_t *part_meetings;
    bool has_atomics; /* the current group */
    ARRAY(struct release) releases;
    struct knowledge *released; /* to each address, by a hash; NULL until the first release */
};

/* Findings */

enum finding_kind {
    FINDING_NONE,
    FINDING_BAD_ADDRESS, /* outside all areas, or a write to one that is read-only */
    FINDING_MISALIGNED,
    FINDING_UNWRITTEN,
    FINDING_RACE,
    FINDING_BARRIER,
    FINDING_MEETING,
    FINDING_ENDLESS_WAIT,
    FINDING_TOLD, /* the run's `told` has the kind and the deed */
    FINDING_NO_MEMORY,
};

struct finding {
    enum finding_kind kind;
    record access;
    record other; /* the earlier side of a race, or an item that is elsewhere */
    uintptr_t address;
    size_t size;             /* 0 if it is not known; for a misaligned access, the alignment */
    const struct area *area; /* if it is known */
};

/* A write that is a race unless it leaves the bytes as they are, which only shows afterwards. */
struct rewrite {
    struct finding race;
    char bytes[16];
};

/* Items */

struct item {
    void *suspended; /* NULL until it has started */
    uint32_t stack;  /* which one it has */
    uint32_t id[3];
    struct host_path path;
    uint32_t caller;       /* the site of the call that it is in */
    uint32_t deeper;       /* how many calls are inside that one and have no site */
    uint32_t waits_at;     /* a site */
    uint32_t place, flags; /* of its barrier */
    uint32_t canary_site;  /* of its latest write that may have been to one */
    bool is_atomic_narrow; /* the scope of its next one is only the group */
    bool has_written;      /* any memory but its own */
    bool has_waited;       /* since the last barrier */
    bool is_counting;      /* its state was another at each of its last two pauses */
    uint64_t state;        /* a hash of its registers and frames */
    uint64_t awaited, value;
    struct standing standing;
    /* A finding that waits for the item's next barrier or its end. An index below zero may lead to
     * a fuller one, and a plain read's race with an atomic is let off if a compare-and-swap
     * follows. */
    struct finding doubt;
};

/* Sets of its items. One that is alive and in none of the later sets is at the barrier. */
struct sub_group {
    uint64_t members, alive, ready, meeting, paused;
    uint64_t left_early; /* have returned, and wrote nothing */
};

/* How long the launch has gone on without anything changing. */
struct patience {
    int32_t accesses_left, polls_left; /* until other items get a turn */
    enum check_access last_kind;
    const void *last_from;
    uint32_t paused_items; /* in the group's last round */
    uint64_t resumptions;  /* of any item, since the last sample */
    uint64_t idle;
    uint64_t last_sample, samples[1024];
};

struct run {
    /* A kernel may read these without any checks, and its own stack. */
    struct host_work work;
    unsigned long long values[WIDEST_SUB_GROUP];
    uintptr_t stack_start, stack_size;
    char *arguments;
    size_t arguments_size;

    const struct launch *launch;
    const struct signature *signature;
    struct checked_module *module;
    host_function *entry;

    struct item *items, *item; /* the second is the one that runs */
    uint32_t item_count, width, sub_group_count;
    struct sub_group *sub_groups;
    void *scheduler; /* suspended while an item runs */
    char *stacks;
    size_t stack_reserve; /* at the end of each, for one more frame and for the checker */
    uint32_t *free_stacks, free_stack_count;
    uint32_t votes, votes_counted;
    uint64_t met;
    struct patience patience;

    ARRAY(struct site) sites;
    uint32_t *site_table, site_mask;

    struct range_map areas;
    struct shadow *shadows;
    ARRAY(struct area *) variables; /* and all local memory */
    ARRAY(struct touched_chunk) touched;
    size_t searched; /* how many of those have been searched for pointers */
    size_t local_bytes;
    bool has_neighbours; /* some areas are parts of one region */
    /* The latest address that a pointer was moved to, and the area that it came from. */
    uintptr_t strayed_to;
    const struct area *strayed_from;

    struct ordering ordering;
    ARRAY(struct rewrite) rewrites;

    struct finding finding;
    /* A read of unwritten memory is often one side of a race whose write has yet to come. So the
     * launch goes on for a while to find that. */
    struct finding unwritten;
    uint32_t turns_since_unwritten;
    struct {
        const char *kind;
        char deed[300];
        int32_t age; /* of an index that is only suspect: the patience's `accesses_left` */
    } told;
};

/* Each function that gives a bool, here and below, gives false once the launch has a finding. */

static inline uint32_t run_item_index(const struct run *run)
{
    return (uint32_t)(run->item - run->items);
}

static inline record record_for(const struct run *run, uint32_t item, uint32_t site, enum deed deed)
{
    return run->ordering.tick << RECORD_TICK_SHIFT | (uint64_t)site << RECORD_SITE_SHIFT |
           item << RECORD_ITEM_SHIFT | deed;
}

static inline record record_now(const struct run *run, uint32_t site, enum deed deed)
{
    return record_for(run, run_item_index(run), site, deed);
}

#define FOR_EACH_LANE(lane, set)                                                                   \
    for (uint64_t left_ = (set), lane; left_ && ((lane) = (uint64_t)__builtin_ctzll(left_), true); \
         left_ &= left_ - 1)

/* calls.c */
extern const struct check_calls run_calls;
void calls_connect(struct run *run);
/* Lets an item run until it waits or returns. */
void calls_resume(struct run *run);

/* groups.c */
void groups_run(struct run *run);

/* patience.c. The second is given the access that is about to be made. */
void patience_begin_turn(struct patience *patience);
bool patience_end_turn(struct run *run, uintptr_t address, size_t size, const void *from);
void patience_note_pause(const struct run *run, struct item *item);

/* sites.c */
bool sites_open(struct run *run);
uint32_t sites_add(struct run *run, uintptr_t address, uint32_t caller);
/* Writes the user's line, and those of the calls that led there. */
void sites_describe(struct run *run, uint32_t site, char *text, size_t size);
/* Gives what can name the first of those lines after the launch, or NULL if there is no memory. */
struct footprint_places *sites_keep(const struct run *run);

static inline uint32_t sites_hash(uintptr_t address, uint32_t caller)
{
    return (uint32_t)((address + ((uint64_t)caller << 20)) * 0x9e3779b97f4a7c15U >> 40);
}

/* The site of a return address in the running item. */
static inline uint32_t sites_find(struct run *run, const void *from)
{
    uint32_t caller = run->item->caller;
    uint32_t first = run->site_table[sites_hash((uintptr_t)from, caller) & run->site_mask];
    const struct site *site = &run->sites.items[first];
    return LIKELY(site->address == (uintptr_t)from && site->caller == caller)
               ? first
               : sites_add(run, (uintptr_t)from, caller);
}

/* areas.c */
bool areas_add_argument(struct run *run, uint32_t index, struct bounded_pointer given);
/* Each gives NULL if there is no memory. */
struct area *areas_add_local(struct run *run, uint32_t argument, size_t size);
struct area *areas_find_variable(struct run *run, const struct check_variable *variable);
/* The area that allows the access, or NULL. The first does not search for new ones. */
struct area *areas_find_known(const struct run *run, uintptr_t address, size_t size, bool writes);
struct area *areas_find(struct run *run, uintptr_t address, size_t size, bool writes);
/* Whether the address is close to one of CUDA's __shared__ variables, and in none. */
bool areas_is_local_gap(struct run *run, uintptr_t address);
void areas_begin_group(struct run *run);
void *areas_allocate(struct run *run, size_t size);
bool areas_release(struct run *run, void *pointer);
void areas_clear(struct run *run);

static inline struct area *area_at(const struct range *range)
{
    return CONTAINER_OF(range, struct area, range);
}

static inline uintptr_t area_start(const struct run *run, const struct area *area)
{
    return area->start + area->stride * run->item->stack;
}

static inline bool area_allows(const struct run *run, const struct area *area, uintptr_t address,
                               size_t size, bool writes)
{
    size_t offset = address - area_start(run, area);
    return offset < area->size && size <= area->size - offset && !(writes && area->read_only);
}

static inline bool area_is_local(const struct area *area)
{
    return area->shadow->region->kind == REGION_LOCAL;
}

/* accesses.c */
bool accesses_check(struct run *run, uintptr_t address, size_t size, enum check_access kind,
                    const void *from);
bool accesses_check_move(struct run *run, uintptr_t origin, uintptr_t address, enum check_use use,
                         const void *from);
/* Keeps the launch's first finding, and gives false. */
bool run_find(struct run *run, struct finding finding);

/* races.c */
bool races_check(struct run *run, const struct area *area, uintptr_t address, size_t size,
                 record access, enum check_access kind);
/* After races_check() of that address: whether its latest write was atomic or a signal. */
bool races_holds_signal(const struct area *area, uintptr_t address);
/* Judges the rewrites, once their stores have been made. */
bool races_settle(struct run *run);

/* touches.c */
gpc_status touches_list(struct run *run, struct footprint *footprint);

/* ordering.c. The first is for the running item, and the second only tells what is quick to. */
bool ordering_precedes(const struct run *run, record earlier, bool is_local, uintptr_t address);
static inline bool ordering_plainly_precedes(const struct run *run, record earlier, bool is_local)
{
    const struct ordering *ordering = &run->ordering;
    uint64_t tick = tick_of(earlier);
    if (tick < ordering->group_tick)
        return is_local; /* another group had other local memory */
    return tick < (is_local ? ordering->local_tick : ordering->global_tick) ||
           item_of(earlier) == run_item_index(run);
}
bool ordering_begin_group(struct run *run);
void ordering_fence(struct run *run, unsigned flags);
void ordering_acquire(struct run *run, uintptr_t address, bool needs_fence);
bool ordering_release(struct run *run, uintptr_t address);
void ordering_barrier(struct run *run, unsigned flags);
bool ordering_meet(struct run *run, uint32_t sub_group, uint64_t lanes, unsigned flags);
/* The number of the group that was running at a tick. */
uint64_t ordering_group_at(const struct run *run, uint64_t tick);

/* OpenCL C's. */
enum {
    FENCE_LOCAL_MEMORY = 1,
    FENCE_GLOBAL_MEMORY = 2,
    FENCE_IMAGES = 4,
};

/* report.c. Sets the error text from the finding. */
gpc_status report_finding(struct run *run);

#endif
