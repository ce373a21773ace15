/* A transformer's decode step: 8 layers of 11 small kernels. For each token the host sends its
 * embedding, and waits for the output, as it must to choose the next token. */
#include "cases/transformer_model.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    LAUNCHES,
    GRAPH
}; /* a case's size */
enum {
    PLAIN_POINTERS,
    RESTRICT_POINTERS
}; /* variants */
enum {
    RANDOMIZE,
    NORMALIZE,
    PROJECT,
    ENCODE_POSITION,
    ATTEND,
    ACTIVATE,
    KERNELS
};
enum {
    STATE,
    NORMALIZED,
    QUERY,
    MIXED,
    UP,
    ACTIVATED,
    VECTORS
};

struct decoder {
    const struct runtime *runtime;
    const struct transformer_model *model;
    void *module, *stream, *graph;
    void *kernels[KERNELS];
    float *parameters, *vectors[VECTORS];
    float *input, *output; /* on the host */
    size_t tokens;         /* decoded so far */
    bool wrong;
};

static void launch(const struct decoder *decoder, int kernel, size_t groups,
                   const gpc_arg_list *args)
{
    const struct grid grid = {
        .range = {.dimensions = 1, .size = {groups * GROUP, 1, 1}, .group = {GROUP, 1, 1}},
        .groups = {groups, 1, 1},
    };
    decoder->runtime->launch(decoder->stream, decoder->kernels[kernel], &grid, args, NULL, NULL);
}

/* A product is added to the state, and replaces anything else. */
static void project(const struct decoder *decoder, float *out, size_t matrix, int in, uint32_t rows,
                    uint32_t columns)
{
    uint32_t accumulate = out == decoder->vectors[STATE];
    launch(decoder, PROJECT, rows,
           GPC_ARGS(out, decoder->parameters + matrix, decoder->vectors[in], columns, accumulate));
}

static void enqueue_layer(const struct decoder *decoder, const struct layer *layer)
{
    float *const *vector = decoder->vectors;
    uint32_t width = decoder->model->width, hidden = decoder->model->hidden;
    float *keys = decoder->parameters + layer->keys, *values = decoder->parameters + layer->values;
    size_t last_row = (size_t)(POSITIONS - 1) * width;

    launch(decoder, NORMALIZE, 1, GPC_ARGS(vector[NORMALIZED], vector[STATE], width));
    project(decoder, vector[QUERY], layer->query, NORMALIZED, width, width);
    project(decoder, keys + last_row, layer->key, NORMALIZED, width, width);
    project(decoder, values + last_row, layer->value, NORMALIZED, width, width);
    launch(decoder, ENCODE_POSITION, (width / 2 + GROUP - 1) / GROUP,
           GPC_ARGS(vector[QUERY], keys + last_row, width));
    launch(decoder, ATTEND, width / HEAD,
           GPC_ARGS(vector[MIXED], vector[QUERY], keys, values, width));
    project(decoder, vector[STATE], layer->output, MIXED, width, width);

    launch(decoder, NORMALIZE, 1, GPC_ARGS(vector[NORMALIZED], vector[STATE], width));
    project(decoder, vector[UP], layer->up, NORMALIZED, 2 * hidden, width);
    launch(decoder, ACTIVATE, hidden / GROUP, GPC_ARGS(vector[ACTIVATED], vector[UP], hidden));
    project(decoder, vector[STATE], layer->down, ACTIVATED, width, hidden);
}

static void enqueue_token(const struct decoder *decoder)
{
    size_t bytes = decoder->model->width * sizeof(float);
    decoder->runtime->upload(decoder->stream, decoder->vectors[STATE], decoder->input, bytes);
    for (size_t i = 0; i < LAYERS; i++)
        enqueue_layer(decoder, &decoder->model->layers[i]);
    decoder->runtime->download(decoder->stream, decoder->output, decoder->vectors[STATE], bytes);
}

static void *prepare(const struct trial *trial)
{
    static const char *const names[KERNELS] = {"randomize",       "normalize_rms", "project",
                                               "encode_position", "attend",        "activate"};
    const struct runtime *runtime = trial->runtime;
    bool as_graph = trial->benchmark->size == GRAPH;
    if (as_graph && !runtime->begin_graph)
        return NULL;
    const struct transformer_model *model = transformer_model();
    struct code code = program_code(&transformer_program, runtime, true);
    code.options = trial->variant == RESTRICT_POINTERS ? WITH_RESTRICT : NULL;
    struct decoder *decoder = allocate(sizeof *decoder);
    *decoder = (struct decoder){
        .runtime = runtime,
        .model = model,
        .module = runtime->load(code),
        .stream = runtime->create_stream(false),
        .parameters = runtime->alloc(GPC_MEMORY_DEVICE, model->parameters * sizeof(float)),
        .input = alloc_host(runtime, model->width * sizeof(float)),
        .output = alloc_host(runtime, model->width * sizeof(float)),
    };
    for (int i = 0; i < KERNELS; i++)
        decoder->kernels[i] = runtime->create_kernel(decoder->module, names[i]);
    for (int i = 0; i < VECTORS; i++)
        decoder->vectors[i] = runtime->alloc(GPC_MEMORY_DEVICE, sizeof(float) * 2 * model->hidden);
    launch(decoder, RANDOMIZE, model->parameters / GROUP, GPC_ARGS(decoder->parameters));
    runtime->finish(decoder->stream);
    if (as_graph) {
        void *recording = runtime->begin_graph(decoder->stream);
        enqueue_token(decoder);
        decoder->graph = runtime->end_graph(decoder->stream, recording);
    }
    return decoder;
}

static void run(void *opaque, size_t count)
{
    struct decoder *decoder = opaque;
    const struct transformer_model *model = decoder->model;
    for (size_t done = 0; done < count; done++) {
        size_t token = decoder->tokens++ % TOKENS;
        memcpy(decoder->input, model->inputs[token], model->width * sizeof(float));
        if (decoder->graph)
            decoder->runtime->replay(decoder->stream, decoder->graph);
        else
            enqueue_token(decoder);
        decoder->runtime->finish(decoder->stream);
        for (size_t i = 0; i < model->width; i++)
            decoder->wrong |= !(fabsf(decoder->output[i] - model->outputs[token][i]) <= 1e-3F);
    }
}

static bool conclude(void *opaque)
{
    struct decoder *decoder = opaque;
    const struct runtime *runtime = decoder->runtime;
    bool right = decoder->tokens > 0 && !decoder->wrong;
    if (decoder->graph)
        runtime->destroy_graph(decoder->graph);
    free_host(runtime, decoder->input);
    free_host(runtime, decoder->output);
    runtime->free(GPC_MEMORY_DEVICE, decoder->parameters);
    for (int i = 0; i < VECTORS; i++)
        runtime->free(GPC_MEMORY_DEVICE, decoder->vectors[i]);
    unload_with_kernels(runtime, decoder->module, decoder->kernels, KERNELS);
    runtime->destroy_stream(decoder->stream);
    free(decoder);
    return right;
}

static const struct method method = {prepare, run, NULL, conclude};
static const struct entrant entrants[] = {{.role = LIBRARY}, {.role = BARE}, {0}};
static const struct entrant qualified[] = {
    {LIBRARY, RESTRICT_POINTERS, "restrict"},
    {.role = LIBRARY},
    {0},
};

const struct benchmark transformer_cases[] = {
    {"decode-launches", "a token through a transformer, as 88 launches", &method, entrants,
     LAUNCHES, .count = 6, .seconds = 0.5, .targets = {.cuda = 1}},
    {"decode-graph", "the same, as a graph", &method, entrants, GRAPH, .count = 6, .seconds = 0.5,
     .targets = {.cuda = 1}},
    {"restrict-decode-launches", "those launches, with restrict pointers and without", &method,
     qualified, LAUNCHES, .count = 6, .seconds = 0.6, .targets = {.cuda = 1.01}},
    {"restrict-decode-graph", "that graph, with restrict pointers and without", &method, qualified,
     GRAPH, .count = 6, .seconds = 0.6, .targets = {.cuda = 1.01}},
    {0},
};
