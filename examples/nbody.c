/* Lets a cloud of stars collapse under its own gravity on every device, from one kernel source, and
 * compares where each star ends up with the same simulation in plain C. */
#include "check.h"
#include "nbody.cl.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>
#include <time.h>

#define BODIES 4096
#define STEPS 10
#define TILE 128
#define STEP 0.02f
#define SOFTENING 0.01f
/* Of the distance that the stars move. */
#define TOLERANCE 1e-4

typedef struct {
    float x, y, z, mass;
} body;

static body start[BODIES], expected[BODIES], result[BODIES];

static double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static float coordinate(void)
{
    return (float)(2 * drand48() - 1);
}

static void simulate_in_c(body *bodies)
{
    static body velocity[BODIES];
    for (int step = 0; step < STEPS; step++) {
        for (int self = 0; self < BODIES; self++) {
            body here = bodies[self], pull = {0};
            for (int other = 0; other < BODIES; other++) {
                body there = bodies[other];
                float x = there.x - here.x, y = there.y - here.y, z = there.z - here.z;
                float nearness = 1 / sqrtf(x * x + y * y + z * z + SOFTENING);
                float strength = there.mass * nearness * nearness * nearness;
                pull.x += x * strength;
                pull.y += y * strength;
                pull.z += z * strength;
            }
            velocity[self].x += pull.x * STEP;
            velocity[self].y += pull.y * STEP;
            velocity[self].z += pull.z * STEP;
        }
        for (int self = 0; self < BODIES; self++) {
            bodies[self].x += velocity[self].x * STEP;
            bodies[self].y += velocity[self].y * STEP;
            bodies[self].z += velocity[self].z * STEP;
        }
    }
}

/* Gives the time of the last of two runs, since some drivers finish compiling in the first. */
static double simulate_on(gpc_device *device, body *bodies)
{
    gpc_queue *queue;
    check(gpc_queue_create(device, NULL, &queue));
    gpc_kernel *advance = build_kernel(device, embedded_nbody_cl, "advance");
    body *position[2] = {device_memory(device, sizeof start), device_memory(device, sizeof start)};
    body *velocity = device_memory(device, sizeof start);
    const gpc_range range = {.dimensions = 1, .size = {BODIES}, .group = {TILE}};

    double began = 0;
    for (int run = 0; run < 2; run++) {
        began = seconds();
        check(gpc_enqueue_copy(queue, position[0], start, sizeof start, NULL, NULL));
        check(gpc_enqueue_fill(queue, velocity, &(float){0}, sizeof(float), sizeof start, NULL,
                               NULL));
        for (int step = 0; step < STEPS; step++) {
            check(
                gpc_enqueue_launch(queue, advance, &range,
                                   GPC_ARGS(position[(step + 1) % 2], position[step % 2], velocity,
                                            GPC_LOCAL(TILE * sizeof(body)), STEP, SOFTENING),
                                   NULL, NULL));
        }
        check(gpc_enqueue_copy(queue, bodies, position[STEPS % 2], sizeof start, NULL, NULL));
        check(gpc_queue_finish(queue));
    }
    double elapsed = seconds() - began;
    gpc_kernel_release(advance);
    gpc_queue_release(queue);
    return elapsed;
}

/* The root of the summed squares, so that one NaN shows. */
static double distance(const body *a, const body *b)
{
    double sum = 0;
    for (int i = 0; i < BODIES; i++)
        sum += pow(a[i].x - b[i].x, 2) + pow(a[i].y - b[i].y, 2) + pow(a[i].z - b[i].z, 2);
    return sqrt(sum);
}

int main(void)
{
    gpc_context *context;
    check(gpc_context_create(NULL, &context));
    for (int i = 0; i < BODIES; i++)
        start[i] = (body){coordinate(), coordinate(), coordinate(), 4.0f / BODIES};

    printf("%d bodies, %d steps\n\n%-14s %10s %10s  %-6s %s\n", BODIES, STEPS, "device", "time",
           "error", "check", "name");
    memcpy(expected, start, sizeof start);
    double began = seconds();
    simulate_in_c(expected);
    printf("%-14s %7.2f ms %10s  %-6s %s\n", "plain C", (seconds() - began) * 1e3, "", "",
           "one core of the host");

    bool all_agree = true;
    for (uint32_t i = 0; i < gpc_context_device_count(context); i++) {
        gpc_device *device = gpc_context_device(context, i);
        gpc_device_info info = GPC_DEVICE_INFO();
        check(gpc_device_query(device, &info));
        char selector[64];
        snprintf(selector, sizeof selector, "%s:%u", info.backend, info.backend_index);

        double elapsed = simulate_on(device, result);
        double error = distance(result, expected) / distance(start, expected);
        bool agrees = error < TOLERANCE;
        printf("%-14s %7.2f ms %10.1e  %-6s %s\n", selector, elapsed * 1e3, error,
               agrees ? "ok" : "WRONG", info.name);
        all_agree &= agrees;
    }
    gpc_context_release(context);
    return all_agree ? EXIT_SUCCESS : EXIT_FAILURE;
}
