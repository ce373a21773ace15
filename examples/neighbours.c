/* Finds the points of a cloud that have no neighbour, as a filter for a laser scan does.
 *
 * Comparing every pair of points would take quadratic time. So the points are sorted by the cell of
 * a grid that they are in, a histogram and a scan give where each cell starts, and a point is
 * compared only with those in the cells around it. The library does all but the geometry. */
#include "check.h"

#include <stdbool.h>

#define POINTS 100000
#define SIDE 40 /* cells along an edge; neighbours are less than a cell apart */
#define CELLS (SIDE * SIDE * SIDE)

struct point {
    int32_t x, y, z, id; /* in 1,024ths of a cell */
};

static const char source[] =
    "#define SIDE 40\n"
    "uint cell_of(int4 p) { return (p.z / 1024 * SIDE + p.y / 1024) * SIDE + p.x / 1024; }\n"
    "kernel void find_cells(global uint *cells, global const int4 *points)\n"
    "{\n"
    "    cells[get_global_id(0)] = cell_of(points[get_global_id(0)]);\n"
    "}\n"
    "kernel void count(global uint *neighbours, global const int4 *points, global const uint "
    "*starts)\n"
    "{\n"
    "    int4 own = points[get_global_id(0)];\n"
    "    int4 low = max(own - 1024, 0), high = min(own + 1024, SIDE * 1024 - 1);\n"
    "    uint found = 0;\n"
    "    for (int z = low.z / 1024; z <= high.z / 1024; z++)\n"
    "        for (int y = low.y / 1024; y <= high.y / 1024; y++) {\n"
    "            global const uint *row = starts + (z * SIDE + y) * SIDE;\n"
    "            for (uint i = row[low.x / 1024]; i < row[high.x / 1024 + 1]; i++) {\n"
    "                int4 d = points[i] - own;\n"
    "                found += d.w != 0 && d.x * d.x + d.y * d.y + d.z * d.z < 1024 * 1024;\n"
    "            }\n"
    "        }\n"
    "    neighbours[get_global_id(0)] = found;\n"
    "}\n";

static struct point points[POINTS], lonely[POINTS];

static bool has_neighbour(const struct point *own)
{
    for (const struct point *other = points; other < points + POINTS; other++) {
        int64_t x = other->x - own->x, y = other->y - own->y, z = other->z - own->z;
        if (other->id != own->id && x * x + y * y + z * z < INT64_C(1024) * 1024)
            return true;
    }
    return false;
}

/* Most points are on a folded surface, and every 1,000th is a stray one. */
static void scan_the_scene(void)
{
    uint64_t state = 1;
    for (int32_t id = 0; id < POINTS; id++) {
        int32_t at[3];
        for (int axis = 0; axis < 3; axis++) {
            state = state * 6364136223846793005U + 1442695040888963407U;
            at[axis] = (int32_t)((state >> 33) % ((uint64_t)SIDE * 1024));
        }
        points[id] = (struct point){at[0], at[1], id % 1000 ? abs(at[0] - at[1]) / 2 : at[2], id};
    }
}

int main(void)
{
    gpc_context *context;
    gpc_queue *queue;
    check(gpc_context_create(NULL, &context));
    gpc_device *device = gpc_context_device(context, 0);
    check(gpc_queue_create(device, NULL, &queue));
    gpc_kernel *find_cells = build_kernel(device, source, "find_cells");
    gpc_kernel *count = build_kernel(device, source, "count");
    struct point *cloud = device_memory(device, sizeof points);
    uint32_t *cells = device_memory(device, POINTS * sizeof(uint32_t));
    uint32_t *neighbours = device_memory(device, POINTS * sizeof(uint32_t));
    uint32_t *starts = device_memory(device, (CELLS + 1) * sizeof(uint32_t));
    uint64_t *totals = device_memory(device, 2 * sizeof(uint64_t)), results[2];
    const gpc_array *all_points = GPC_ARRAY(cloud, "int4"), *all_cells = GPC_ARRAY(cells, "uint");
    const gpc_array *all_starts = GPC_ARRAY(starts, "uint");

    scan_the_scene();
    check(gpc_enqueue_copy(queue, cloud, points, sizeof points, NULL, NULL));
    check(gpc_enqueue_launch(queue, find_cells, GPC_RANGE(POINTS), GPC_ARGS(cells, cloud), NULL,
                             NULL));
    check(gpc_enqueue_sort(queue, all_cells, all_cells, POINTS,
                           &GPC_SORT_DESC(.values_to = all_points, .values_from = all_points), NULL,
                           NULL));
    check(gpc_enqueue_histogram(queue, all_starts, CELLS + 1, all_cells, POINTS, NULL, NULL, NULL));
    check(gpc_enqueue_scan(queue, all_starts, all_starts, CELLS + 1,
                           &GPC_REDUCE_DESC(.flags = GPC_SCAN_EXCLUSIVE), NULL, NULL));
    check(gpc_enqueue_launch(queue, count, GPC_RANGE(POINTS), GPC_ARGS(neighbours, cloud, starts),
                             NULL, NULL));
    check(gpc_enqueue_reduce(queue, GPC_ARRAY(totals, "ulong"), GPC_ARRAY(neighbours, "uint"),
                             POINTS, NULL, NULL, NULL));
    check(gpc_enqueue_select(queue, all_points, GPC_ARRAY(totals + 1, "ulong"), all_points, POINTS,
                             &GPC_SELECT_DESC(.predicate = "neighbours[i] == 0",
                                              .params = "global const uint *neighbours",
                                              .args = GPC_ARGS(neighbours)),
                             NULL, NULL));
    check(gpc_enqueue_copy(queue, results, totals, sizeof results, NULL, NULL));
    check(gpc_queue_finish(queue));
    check(gpc_enqueue_copy(queue, lonely, cloud, results[1] * sizeof *lonely, NULL, NULL));
    check(gpc_queue_finish(queue));
    printf("%d points have %.1f neighbours on average, and %d have none\n", POINTS,
           (double)results[0] / POINTS, (int)results[1]);

    /* Only a stray point can be alone, so comparing those with all the others checks the result. */
    uint64_t expected = 0;
    for (size_t id = 0; id < POINTS; id += 1000)
        expected += !has_neighbour(&points[id]);
    bool right = results[1] == expected;
    for (size_t i = 0; right && i < expected; i++)
        right = !has_neighbour(&lonely[i]);

    gpc_kernel_release(find_cells);
    gpc_kernel_release(count);
    gpc_queue_release(queue);
    gpc_context_release(context);
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
