/* Heat spreading through a plate whose rows are divided among MPI ranks. While a device updates the
 * inner rows of its strip, the strip's edge rows travel to the neighbouring ranks.
 *
 *     GPUCOMPUTE_BACKEND=cuda:local_rank mpirun -n 4 mpi_heat */
#include "check.h"

#include <mpi.h>

#define WIDTH 256
#define HEIGHT 240
#define STEPS 100
#define ROW_BYTES (WIDTH * sizeof(float))

/* The plate's rim stays at zero. */
static const char source[] =
    "kernel void spread(global float *next, global const float *now, int width) {"
    "    size_t i = get_global_id(1) * width + get_global_id(0);"
    "    next[i] = 0.25f * ((now[i - 1] + now[i + 1]) + (now[i - width] + now[i + width]));"
    "}";

/* Rows 1 to `rows` are this rank's, and rows 0 and `rows` + 1 are copies of its neighbours'. */
struct strip {
    int first_row, rows;
    int above, below; /* ranks */
    float *now, *next;
    gpc_kernel *spread;
    gpc_queue *inner_queue, *edge_queue;
    gpc_event *inner_done;
    float sent[2][WIDTH], received[2][WIDTH];
};

static float plate[HEIGHT + 2][WIDTH], reference[2][HEIGHT + 2][WIDTH];

static void spread_rows(struct strip *strip, gpc_queue *queue, int first, int count,
                        const gpc_wait_list *after, gpc_event **done)
{
    const gpc_range range = {.dimensions = 2, .size = {WIDTH - 2, count}, .offset = {1, first}};
    check(gpc_enqueue_launch(queue, strip->spread, &range, GPC_ARGS(strip->next, strip->now, WIDTH),
                             after, done));
}

static void copy_row(struct strip *strip, float *to, const float *from)
{
    check(gpc_enqueue_copy(strip->edge_queue, to, from, ROW_BYTES, NULL, NULL));
}

static void step(struct strip *strip)
{
    /* The edges read what the last step's inner rows wrote. */
    gpc_event *last = strip->inner_done;
    spread_rows(strip, strip->edge_queue, 1, 1, last ? GPC_AFTER(last) : NULL, NULL);
    spread_rows(strip, strip->edge_queue, strip->rows, 1, NULL, NULL);
    gpc_event_release(last);
    copy_row(strip, strip->sent[0], strip->next + WIDTH);
    copy_row(strip, strip->sent[1], strip->next + strip->rows * WIDTH);

    /* This runs during the exchange below. */
    spread_rows(strip, strip->inner_queue, 2, strip->rows - 2, NULL, &strip->inner_done);

    check(gpc_queue_finish(strip->edge_queue));
    MPI_Sendrecv(strip->sent[0], WIDTH, MPI_FLOAT, strip->above, 0, strip->received[1], WIDTH,
                 MPI_FLOAT, strip->below, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv(strip->sent[1], WIDTH, MPI_FLOAT, strip->below, 1, strip->received[0], WIDTH,
                 MPI_FLOAT, strip->above, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    copy_row(strip, strip->next, strip->received[0]);
    copy_row(strip, strip->next + (strip->rows + 1) * WIDTH, strip->received[1]);

    float *filled = strip->next;
    strip->next = strip->now;
    strip->now = filled;
}

/* Replaces the strip's rows of `plate` with their final values. */
static void solve(struct strip *strip)
{
    gpc_context *context;
    check(gpc_context_create(NULL, &context));
    gpc_device *device = gpc_context_device(context, 0);
    check(gpc_queue_create(device, NULL, &strip->inner_queue));
    check(gpc_queue_create(device, &GPC_QUEUE_DESC(.priority = GPC_PRIORITY_HIGH),
                           &strip->edge_queue));
    strip->spread = build_kernel(device, source, "spread");

    size_t bytes = (strip->rows + 2) * ROW_BYTES;
    strip->now = device_memory(device, bytes);
    strip->next = device_memory(device, bytes);
    const float *initial = plate[strip->first_row - 1];
    check(gpc_enqueue_copy(strip->edge_queue, strip->now, initial, bytes, NULL, NULL));
    check(gpc_enqueue_copy(strip->edge_queue, strip->next, initial, bytes, NULL, NULL));
    check(gpc_queue_finish(strip->edge_queue));

    for (int i = 0; i < STEPS; i++)
        step(strip);
    check(gpc_enqueue_copy(strip->edge_queue, plate[strip->first_row], strip->now + WIDTH,
                           strip->rows * ROW_BYTES, GPC_AFTER(strip->inner_done), NULL));
    check(gpc_queue_finish(strip->edge_queue));

    gpc_event_release(strip->inner_done);
    gpc_kernel_release(strip->spread);
    gpc_queue_release(strip->inner_queue);
    gpc_queue_release(strip->edge_queue);
    gpc_context_release(context);
}

/* The sums are the kernel's, in its order, so every cell must be equal. */
static int count_wrong_cells(void)
{
    for (int i = 0; i < STEPS; i++) {
        float(*now)[WIDTH] = reference[i % 2], (*next)[WIDTH] = reference[(i + 1) % 2];
        for (int y = 1; y <= HEIGHT; y++) {
            for (int x = 1; x < WIDTH - 1; x++)
                next[y][x] =
                    0.25f * ((now[y][x - 1] + now[y][x + 1]) + (now[y - 1][x] + now[y + 1][x]));
        }
    }
    int wrong = 0;
    for (int y = 1; y <= HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++)
            wrong += plate[y][x] != reference[STEPS % 2][y][x];
    }
    return wrong;
}

int main(int argc, char **argv)
{
    int rank, ranks, granted;
    /* The library has threads of its own, which never call MPI. */
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &granted);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (HEIGHT % ranks != 0 || HEIGHT / ranks < 2) {
        if (rank == 0)
            fprintf(stderr, "The number of ranks must divide %d, and be less.\n", HEIGHT);
        MPI_Finalize();
        return EXIT_FAILURE;
    }

    for (int y = 1; y <= HEIGHT; y++) {
        for (int x = 1; x < WIDTH - 1; x++)
            plate[y][x] = reference[0][y][x] = (float)(1 + (x / 16 * 7 + y / 9 * 13) % 100);
    }
    struct strip strip = {
        .first_row = 1 + rank * (HEIGHT / ranks),
        .rows = HEIGHT / ranks,
        .above = rank > 0 ? rank - 1 : MPI_PROC_NULL,
        .below = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL,
    };
    solve(&strip);
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_FLOAT, plate[1], strip.rows * WIDTH, MPI_FLOAT,
                  MPI_COMM_WORLD);

    int wrong = rank == 0 ? count_wrong_cells() : 0;
    if (rank == 0)
        printf("%d ranks, %d steps: the centre is at %.6f, and %d cells differ from plain C\n",
               ranks, STEPS, plate[HEIGHT / 2][WIDTH / 2], wrong);
    MPI_Finalize();
    return wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
