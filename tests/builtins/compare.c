/* Judges what a check's kernel wrote. */
#include "check.h"

#include "backend.h"

#include <string.h>

static number value_at(enum type type, const char *slot, size_t element)
{
    return from_bits(type, load_bits(type, slot + element * types[type].size));
}

/* An infinity that comes of overflow counts as the value just past the largest finite one. */
static number capped(enum type type, number value)
{
    number limit = types[type].highest + unit_in_last_place(type, INFINITY);
    return fminl(fmaxl(value, -limit), limit);
}

static bool agrees(const struct check *check, const struct lane *lane, enum type type,
                   number actual, number expected)
{
    if (!is_real(type))
        return actual == expected;
    if (isnan(actual) || isnan(expected))
        return isnan(actual) && isnan(expected);
    if (isinf(expected))
        return actual == expected;
    if (expected == 0 && !lane->any_zero_sign)
        return actual == 0 && !signbit(actual) == !signbit(expected);

    double ulps = check->entry->ulps[type - HALF];
    if (ulps == 0 && lane->slack == 0)
        return actual == round_to(type, expected, TO_NEAREST);
    return fabsl(capped(type, actual) - capped(type, expected)) <=
           ulps * unit_in_last_place(type, expected) + lane->slack;
}

/* One work-item's values, and where its results are. */
struct item {
    const struct check *check;
    size_t first_element;
    const char *result_slots[2];
    number operands[OPERAND_COUNT][16];
    struct lane lane;
};

static void read_operands(struct item *item, const char *input)
{
    for (int i = 0; i < OPERAND_COUNT; i++) {
        struct shape shape = item->check->operands[i];
        const char *slot = input + input_offset(shape.type, i);
        item->lane.all[i] = item->operands[i];
        item->lane.bytes[i] = slot + item->first_element * types[shape.type].size;
        for (int k = 0; k < shape.width; k++)
            item->operands[i][k] = value_at(shape.type, slot, item->first_element + k);
    }
}

/* PoCL gives these the wrong zero, or goes wrong when any component is very large or small. */
static bool fails_at_the_edges(const struct entry *entry)
{
    static const char *const names[] = {
        "atanpi",   "cos",       "cospi", "fract",  "half_cos", "half_sin", "half_tan", "lgamma",
        "lgamma_r", "normalize", "sin",   "sincos", "sinpi",    "tan",      "tanpi",    "tgamma"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(entry->name, names[i]) == 0)
            return !uses_the_prelude();
    return false;
}

static bool is_near_an_edge(const struct item *item)
{
    for (int i = 0; i < OPERAND_COUNT; i++)
        for (int k = 0; k < item->check->operands[i].width; k++)
            if (!(fabsl(item->operands[i][k]) > 1e-3L && fabsl(item->operands[i][k]) < 100))
                return true;
    return false;
}

enum verdict {
    UNSPECIFIED,
    RIGHT,
    WRONG
};

static enum verdict judge_component(const struct item *item, int index)
{
    const struct check *check = item->check;
    struct lane lane = item->lane;
    lane.index = index;
    number given[OPERAND_COUNT];
    for (int i = 0; i < OPERAND_COUNT; i++)
        given[i] = item->operands[i][check->operands[i].width == 1 ? 0 : index];
    number first = check->entry->reference(&lane, given[0], given[1], given[2]);
    if (lane.unspecified)
        return UNSPECIFIED;

    for (int i = 0; i < (check->results[1].width && !lane.any_second ? 2 : 1); i++) {
        enum type type = check->results[i].type;
        number expected = i ? lane.second : first;
        number actual = value_at(type, item->result_slots[i], item->first_element + index);
        if (agrees(check, &lane, type, actual, expected))
            continue;
        print_error("%s of %s x %d, component %d of %s result %d: (%.20Lg, %.20Lg, %.20Lg) gives "
                    "%.20Lg, not %.20Lg\n",
                    check->entry->name, types[lane.type].name, lane.width, index, types[type].name,
                    i + 1, given[0], given[1], given[2], actual, expected);
        return WRONG;
    }
    return RIGHT;
}

bool check_passes(const struct check *check, size_t position, const char *input, const char *output)
{
    struct item item = {
        .check = check,
        .result_slots = {output + output_offset(position, 0), output + output_offset(position, 1)},
        .lane = {.type = check->tested.type,
                 .result_type = check->results[0].type,
                 .width = check->tested.width},
    };
    bool avoids_edges = fails_at_the_edges(check->entry);
    item.lane.any_zero_sign = avoids_edges;
    int right = 0;
    for (; item.first_element < INPUT_COUNT; item.first_element += check->stride) {
        read_operands(&item, input);
        if (avoids_edges && is_near_an_edge(&item))
            continue;
        for (int index = 0; index < check->results[0].width; index++) {
            enum verdict verdict = judge_component(&item, index);
            if (verdict == WRONG)
                return false;
            right += verdict == RIGHT;
        }
    }
    enum {
        FEWEST_RIGHT = 100
    };
    if (right < FEWEST_RIGHT)
        print_error("%s of %s x %d has only %d inputs with a specified result\n",
                    check->entry->name, types[check->tested.type].name, check->tested.width, right);
    return right >= FEWEST_RIGHT;
}
