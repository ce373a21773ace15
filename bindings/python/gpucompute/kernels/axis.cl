/* Reduces and scans the middle axis of an array of T whose shape is (outer, length, inner).
 *
 * That axis is cut into `parts` runs of RUN elements, and each item takes one run. A reduction
 * repeats `fold` until one part is left. A scan folds, scans those totals, and then sweeps. WIDE is
 * the type in which sums and products wrap around. */
enum { SUM, PRODUCT, MIN, MAX };

/* A NaN in either wins. */
static T combine(int operation, T a, T b)
{
    switch (operation) {
    case SUM:
        return (WIDE)a + (WIDE)b;
    case PRODUCT:
        return (WIDE)a * (WIDE)b;
    case MIN:
        return b < a || b != b ? b : a;
    default:
        return b > a || b != b ? b : a;
    }
}

typedef struct {
    ulong first, count, part;
} run;

static run find_run(ulong length, ulong inner, ulong parts)
{
    ulong item = get_global_id(0), line = item / inner, part = line % parts;
    ulong first = (line / parts * length + part * RUN) * inner + item % inner;
    run found = {first, min((ulong)RUN, length - part * RUN), part};
    return found;
}

kernel void fold(global T *totals, global const T *from, ulong length, ulong inner, ulong parts,
                 int operation)
{
    run own = find_run(length, inner, parts);
    T total = from[own.first];
    for (ulong k = 1; k < own.count; k++)
        total = combine(operation, total, from[own.first + k * inner]);
    totals[get_global_id(0)] = total;
}

/* `totals` has been scanned, and is not read if there is one part. */
kernel void sweep(global T *to, global const T *from, global const T *totals, ulong length,
                  ulong inner, ulong parts, int operation)
{
    run own = find_run(length, inner, parts);
    T total = own.part ? totals[get_global_id(0) - inner] : 0;
    for (ulong k = 0; k < own.count; k++) {
        T next = from[own.first + k * inner];
        total = own.part || k ? combine(operation, total, next) : next;
        to[own.first + k * inner] = total;
    }
}
