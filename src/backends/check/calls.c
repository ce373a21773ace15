/* What a kernel calls. Each item is a fiber, which gives the thread back to groups.c when it waits,
 * returns or has a finding. Only the functions here are ever on a suspended stack. */
#include "backends/check/run.h"
#include "backends/host/machine.h"

#include <stdio.h>
#include <string.h>

#define LARGEST_VECTOR 16
#define DEEPEST_SITE (SITE_LIMIT / 2) /* recursion would use up the rest */

static _Thread_local struct run *current;

ON_FIBERS static void wait_for_turn(struct run *run)
{
    run->item->has_waited = true;
    machine_resume(&run->item->suspended, run->scheduler);
}

/* An item is not resumed after a finding. */
ON_FIBERS static void require(struct run *run, bool is_sound)
{
    if (UNLIKELY(!is_sound))
        wait_for_turn(run);
}

ON_FIBERS static void stop(struct finding finding, const void *from)
{
    struct run *run = current;
    finding.access = record_now(run, sites_find(run, from), deed_of(finding.access));
    require(run, run_find(run, finding));
}

static ALWAYS_INLINE bool is_within(uintptr_t address, size_t size, uintptr_t start, size_t room)
{
    return address - start < room && size <= room - (address - start);
}

ON_FIBERS static void on_access(const void *pointer, unsigned long size, enum check_access kind,
                                const void *from)
{
    struct run *run = current;
    uintptr_t address = (uintptr_t)pointer;
    if (is_within(address, size, run->stack_start, run->stack_size) ||
        is_within(address, size, (uintptr_t)run, offsetof(struct run, stack_start)) ||
        is_within(address, size, (uintptr_t)run->arguments, run->arguments_size))
        return;

    struct patience *patience = &run->patience;
    int32_t left = kind <= CHECK_WRITE || kind == CHECK_VOLATILE_WRITE ? --patience->accesses_left
                                                                       : --patience->polls_left;
    /* A turn does not end between the two sides of a copy. */
    bool is_copying = patience->last_kind == CHECK_WRITE
                          ? kind == CHECK_READ
                          : patience->last_from == from && kind == CHECK_WRITE;
    patience->last_kind = kind;
    patience->last_from = from;
    if (UNLIKELY(left < 0) && !is_copying) {
        require(run, patience_end_turn(run, address, size, from));
        uint32_t index = run_item_index(run);
        run->sub_groups[index / run->width].paused |= (uint64_t)1 << index % run->width;
        wait_for_turn(run);
    }
    require(run, accesses_check(run, address, size, kind, from));
}

ON_FIBERS static void on_fault(const char *kind, const char *deed, const void *from)
{
    current->told.kind = kind;
    snprintf(current->told.deed, sizeof current->told.deed, "%s", deed);
    stop((struct finding){.kind = FINDING_TOLD}, from);
}

ON_FIBERS static void on_enter(const void *from)
{
    struct run *run = current;
    struct item *item = run->item;
    if ((uintptr_t)__builtin_frame_address(0) < run->stack_start + run->stack_reserve)
        on_fault("stack overflow", "needs more stack than GPC_LIMIT_STACK allows", from);
    uint32_t site = item->deeper || run->sites.count >= DEEPEST_SITE ? 0 : sites_find(run, from);
    item->caller = site ? site : item->caller;
    item->deeper += !site;
}

static void on_leave(void)
{
    struct item *item = current->item;
    if (item->deeper)
        item->deeper--;
    else
        item->caller = current->sites.items[item->caller].caller;
}

static struct host_work *on_work(void)
{
    return &current->work;
}

static void on_fence(unsigned flags)
{
    ordering_fence(current, flags);
}

static void on_narrow_atomic(void)
{
    current->item->is_atomic_narrow = true;
}

static void on_describe_barrier(unsigned flags, unsigned place)
{
    current->item->flags = flags;
    current->item->place = place;
}

ON_FIBERS static unsigned on_barrier(struct host_work *work, int vote)
{
    struct run *run = CONTAINER_OF(work, struct run, work);
    run->votes += vote != 0;
    run->item->waits_at = sites_find(run, __builtin_return_address(0));
    wait_for_turn(run);
    run->item->place = 0;
    run->item->has_waited = false;
    return run->votes_counted;
}

ON_FIBERS static unsigned long long on_meet(unsigned long long items, unsigned long long value,
                                            const void *from)
{
    struct run *run = current;
    uint32_t index = run_item_index(run);
    uint64_t own = (uint64_t)1 << index % run->width;
    if (items && !(items & own))
        on_fault("sub-group divergence", "is not in the mask that it gives", from);
    run->item->awaited = items;
    run->item->value = value;
    run->item->waits_at = sites_find(run, from);
    run->sub_groups[index / run->width].meeting |= own;
    wait_for_turn(run);
    run->item->place = 0;
    return run->met;
}

ON_FIBERS static unsigned on_narrow_meet(struct host_work *work, unsigned items,
                                         unsigned long long value)
{
    (void)work;
    return (unsigned)on_meet(items, value, __builtin_return_address(0));
}

/* Polls end an item's turn by themselves. */
static void on_pause(struct host_work *work)
{
    (void)work;
}

ON_FIBERS static void on_fail(struct host_work *work, const char *cause)
{
    (void)work;
    char deed[sizeof current->told.deed];
    snprintf(deed, sizeof deed, "stops, because %s", cause);
    on_fault("failure", deed, __builtin_return_address(0));
}

static enum host_space on_space_of(struct host_work *work, const void *pointer)
{
    struct run *run = CONTAINER_OF(work, struct run, work);
    uintptr_t address = (uintptr_t)pointer;
    const struct range *range = range_map_find(&run->areas, span_at(address));
    if (address - run->stack_start < run->stack_size || (range && area_at(range)->stride))
        return HOST_SPACE_PRIVATE;
    return range && area_is_local(area_at(range)) ? HOST_SPACE_LOCAL : HOST_SPACE_GLOBAL;
}

ON_FIBERS static void *on_variable(const struct check_variable *variable, const void *from)
{
    struct run *run = current;
    uint32_t site = sites_find(run, from);
    struct area **area = &run->sites.items[site].area;
    if (!*area || (*area)->variable != variable)
        require(run, (*area = areas_find_variable(run, variable)));
    return *area ? pointer_to(area_start(run, *area)) : NULL;
}

/* Allocations are further apart than this, but the views of a buffer may be side by side. */
static unsigned long on_safe_distance(void)
{
    return current->has_neighbours ? 0 : (unsigned long)1 << 26;
}

ON_FIBERS static void on_move(const void *origin, const void *address, enum check_use use,
                              const void *from)
{
    require(current,
            accesses_check_move(current, (uintptr_t)origin, (uintptr_t)address, use, from));
}

static void *on_allocate(unsigned long size)
{
    return areas_allocate(current, size);
}

ON_FIBERS static void on_release(void *pointer, const void *from)
{
    if (pointer && !areas_release(current, pointer))
        on_fault("invalid free",
                 "frees what is already freed, or did not come from a kernel's malloc", from);
}

ON_FIBERS static void on_misaligned(const void *address, unsigned long alignment, const void *from)
{
    stop((struct finding){FINDING_MISALIGNED, .address = (uintptr_t)address, .size = alignment},
         from);
}

static bool may_be_local_array(const struct checked_module *module, size_t length)
{
    for (size_t i = 0; i < module->locals.count; i++)
        for (size_t element = 1; element <= LARGEST_VECTOR; element *= 2)
            if (module->locals.items[i].size == length * element)
                return true;
    return false;
}

/* A negative index may only be making an address, or be leading into the row before. Accesses to
 * local memory show which, so only what seems to be a private array is doubted. */
static void on_outside_array(const char *deed, unsigned long length, int is_negative,
                             const void *from)
{
    struct run *run = current;
    if (run->item->doubt.kind == FINDING_TOLD)
        return;
    run->told.kind = "out of bounds";
    snprintf(run->told.deed, sizeof run->told.deed, "%s", deed);
    run->told.age = run->patience.accesses_left;
    if (is_negative && !may_be_local_array(run->module, length))
        run->item->doubt = (struct finding){
            FINDING_TOLD, .access = record_now(run, sites_find(run, from), DEED_READ)};
}

/* In the gap after a __shared__ variable, the access itself is about to give a fuller finding. */
ON_FIBERS static void on_outside_object(const void *pointer, const void *from)
{
    struct run *run = current;
    if (areas_is_local_gap(run, (uintptr_t)pointer))
        return;
    if (run->told.kind && run->told.age == run->patience.accesses_left)
        stop((struct finding){.kind = FINDING_TOLD}, from);
    on_fault("out of bounds", "reaches outside a variable through a pointer into it", from);
}

static void on_near_canary(const void *from)
{
    current->item->canary_site = sites_find(current, from);
}

ON_FIBERS static void on_lost_canary(const void *from)
{
    struct run *run = current;
    const struct site *site = &run->sites.items[run->item->canary_site];
    if (run->item->canary_site) {
        run->item->caller = site->caller;
        from = pointer_to(site->address);
    }
    on_fault("out of bounds", "writes past the end of a private array", from);
}

ON_FIBERS static void on_outside_image(const struct portable_image *image, const int *at,
                                       int writes, const void *from)
{
    char deed[200];
    const struct range *range = range_map_find(&current->areas, span_at(image->address));
    snprintf(deed, sizeof deed,
             "%s texel (%d, %d, %d) of the image of %u by %u by %u in argument %d",
             writes ? "writes" : "reads, with no addressing mode,", at[0], at[1], at[2],
             image->width, image->height, image->depth, range ? area_at(range)->argument : -1);
    on_fault("out of bounds", deed, from);
}

const struct check_calls run_calls = {
    .work = on_work,
    .access = on_access,
    .enter = on_enter,
    .leave = on_leave,
    .fence = on_fence,
    .narrow_atomic = on_narrow_atomic,
    .describe_barrier = on_describe_barrier,
    .meet = on_meet,
    .variable = on_variable,
    .safe_distance = on_safe_distance,
    .move = on_move,
    .allocate = on_allocate,
    .release = on_release,
    .misaligned = on_misaligned,
    .outside_image = on_outside_image,
    .outside_array = on_outside_array,
    .outside_object = on_outside_object,
    .near_canary = on_near_canary,
    .lost_canary = on_lost_canary,
    .fault = on_fault,
};

void calls_connect(struct run *run)
{
    current = run;
    run->work.barrier = on_barrier;
    run->work.meet = on_narrow_meet;
    run->work.values = run->values;
    run->work.fail = on_fail;
    run->work.space_of = on_space_of;
    run->work.pause = on_pause;
    patience_begin_turn(&run->patience);
}

ON_FIBERS static void run_item(void *argument)
{
    struct run *run = argument;
    run->entry(&run->work);
    uint32_t index = run_item_index(run);
    run->sub_groups[index / run->width].alive &= ~((uint64_t)1 << index % run->width);
    wait_for_turn(run);
}

ON_FIBERS void calls_resume(struct run *run)
{
    run->stack_start = (uintptr_t)run->stacks + run->item->stack * run->stack_size;
    if (run->item->suspended)
        machine_resume(&run->scheduler, run->item->suspended);
    else
        machine_start(&run->scheduler,
                      pointer_to(run->stack_start + run->stack_size - CHECK_STACK_SLACK), run_item,
                      run);
}
