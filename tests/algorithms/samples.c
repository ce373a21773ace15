#include "samples.h"

#include <math.h>
#include <string.h>

void skip_where_builds_are_slow(void)
{
    if (!test_full() && (test_backend_is("level_zero") || test_backend_is("opencl")))
        test_skip("it needs GPUCOMPUTE_TEST_FULL=1 on this backend");
}

static uint64_t random_bits(void)
{
    static uint64_t state = 19;
    return next_random(&state);
}

uint64_t random_below(uint64_t limit)
{
    return (random_bits() >> 8) % limit;
}

size_t count_of_several_parts(void)
{
    return fixture.info.type == GPC_DEVICE_CPU ? 140001 : 17001;
}

bool next_count(size_t *step, size_t *count)
{
    static const size_t usual[] = {0, 1, 33, 1000, 4096, 0};
    static const size_t more[] = {2, 255, 2560, 4864, 4865, 8192, 32768, 65537, 262144, 1100003};
    size_t index = (*step)++;
    if (index < COUNT_OF(usual)) {
        *count = index + 1 < COUNT_OF(usual) ? usual[index] : count_of_several_parts();
        return true;
    }
    index -= COUNT_OF(usual);
    *count = index < COUNT_OF(more) ? more[index] : random_below(50000);
    return test_full() && index < COUNT_OF(more) + 3;
}

bool has_arithmetic(enum type type)
{
    return type != DOUBLE || (fixture.info.capabilities & GPC_CAN_FP64);
}

static void *element(const struct sample *sample, size_t index)
{
    return (char *)sample->host + index * (size_t)types[sample->type].size;
}

struct sample sample_create(enum type type, size_t count)
{
    size_t size = (size_t)types[type].size, offset = random_below(2) * random_below(4) * size;
    struct sample sample = {type, count, test_host(count * size + 1), {.type = types[type].name}};
    if (count) {
        sample.array.pointer = test_alloc(GPC_MEMORY_DEVICE, offset + count * size);
        sample.array.offset = offset;
    }
    return sample;
}

static void copy(const struct sample *sample, bool to_device)
{
    if (sample->count == 0)
        return;
    void *device = (char *)sample->array.pointer + sample->array.offset;
    assert_ok(gpc_enqueue_copy(fixture.queue, to_device ? device : sample->host,
                               to_device ? sample->host : device,
                               sample->count * (size_t)types[sample->type].size, NULL, NULL));
    assert_ok(gpc_queue_finish(fixture.queue));
}

void sample_upload(const struct sample *sample)
{
    copy(sample, true);
}

void sample_download(const struct sample *sample)
{
    copy(sample, false);
}

struct sample sample_of_range(enum type type, size_t count, int least, int most)
{
    struct sample sample = sample_create(type, count);
    least = (int)fmaxl(least, types[type].lowest);
    most = (int)fminl(most, types[type].highest);
    uint64_t *bits = test_host((size_t)(most - least + 1) * sizeof *bits);
    for (int value = least; value <= most; value++)
        bits[value - least] = to_bits(type, value);
    for (size_t i = 0; i < count; i++)
        store_bits(type, element(&sample, i), bits[random_below((uint64_t)(most - least) + 1)]);
    sample_upload(&sample);
    return sample;
}

static uint64_t patterned_bits(uint64_t pattern, const uint64_t *few, size_t index)
{
    switch (pattern) {
    case 0:
        return few[random_below(4)];
    case 1:
        return few[random_below(4)] + (random_bits() >> random_below(64));
    case 2:
        return few[0] + index + random_below(8);
    default:
        return random_bits();
    }
}

struct sample sample_of_bits(enum type type, size_t count, bool nans)
{
    struct sample sample = sample_create(type, count);
    uint64_t few[] = {random_bits(), random_bits(), random_bits(), random_bits()};
    uint64_t pattern = random_below(5), sign = UINT64_C(1) << (8 * types[type].size - 1);
    uint64_t infinity = is_real(type) ? to_bits(type, INFINITY) : sign - 1;
    const uint64_t edges[] = {0, sign, infinity, infinity | sign, infinity + 1, UINT64_MAX};
    bool has_edges = random_below(3);
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = has_edges && random_below(50) == 0 ? edges[random_below(COUNT_OF(edges))]
                                                           : patterned_bits(pattern, few, i);
        if (is_real(type) && !nans && (bits & (sign - 1)) > infinity)
            bits &= ~(sign >> 1);
        store_bits(type, element(&sample, i), bits);
    }
    sample_upload(&sample);
    return sample;
}

uint64_t bits_at(const struct sample *sample, size_t index)
{
    return load_bits(sample->type, element(sample, index));
}

number value_at(const struct sample *sample, size_t index)
{
    return from_bits(sample->type, bits_at(sample, index));
}

void set_value(const struct sample *sample, size_t index, number value)
{
    store_bits(sample->type, element(sample, index), to_bits(sample->type, value));
}

void assert_value(const struct sample *sample, size_t index, number expected)
{
    number actual = value_at(sample, index);
    if (actual != expected && !(isnan(actual) && isnan(expected)))
        fail_msg("element %zu of %zu %ss at offset %d is %.21Lg, and not %.21Lg", index,
                 sample->count, types[sample->type].name, (int)sample->array.offset, actual,
                 expected);
}
