#include "work.h"

#include <stdio.h>
#include <unistd.h>

static const char source[] =
    "kernel void stir(global uint *to, global const uint *from, uint rounds) {\n"
    "    uint value = from[get_global_id(0)];\n"
    "    for (uint i = 0; i < rounds; i++)\n"
    "        value = (value ^ value >> 15) * 2654435761u + 1;\n"
    "    to[get_global_id(0)] = value;\n"
    "}\n"
    "kernel void blend(global uint *to, global const uint *from, uint key) {\n"
    "    size_t i = get_global_id(0);\n"
    "    to[i] = to[i] * 31 + (from[i] ^ key);\n"
    "}\n"
    "kernel void add(global uint *to, uint amount) { to[get_global_id(0)] += amount; }\n";

gpc_kernel *work_kernel(gpc_device *device, const char *name)
{
    return test_kernel_on(device, source, name);
}

uint32_t stirred(uint32_t value, uint32_t rounds)
{
    for (uint32_t i = 0; i < rounds; i++)
        value = (value ^ value >> 15) * 2654435761U + 1;
    return value;
}

uint32_t mixed(uint32_t to, uint32_t from, uint32_t key)
{
    return to * 31 + (from ^ key);
}

uint32_t *words_on(gpc_device *device, size_t count)
{
    uint32_t *words = test_alloc_on(device, GPC_MEMORY_DEVICE, count * sizeof *words);
    gpc_queue *queue = test_queue(device, 0);
    assert_ok(gpc_enqueue_fill(queue, words, "", 1, count * sizeof *words, NULL, NULL));
    assert_ok(gpc_queue_finish(queue));
    return words;
}

uint32_t read_word(const uint32_t *word)
{
    return *(uint32_t *)test_download(word, sizeof *word);
}

static gpc_kernel *kernel_for(gpc_queue *queue, const char *name)
{
    gpc_queue_info info = GPC_QUEUE_INFO();
    assert_ok(gpc_queue_query(queue, &info));
    return work_kernel(info.device, name);
}

gpc_status enqueue_stir(gpc_queue *queue, uint32_t *to, const uint32_t *from, uint32_t rounds,
                        const gpc_wait_list *after, gpc_event **done)
{
    return gpc_enqueue_launch(queue, kernel_for(queue, "stir"), GPC_RANGE(1),
                              GPC_ARGS(to, from, rounds), after, done);
}

gpc_status enqueue_add(gpc_queue *queue, uint32_t *to, uint32_t amount, const gpc_wait_list *after,
                       gpc_event **done)
{
    return gpc_enqueue_launch(queue, kernel_for(queue, "add"), GPC_RANGE(1), GPC_ARGS(to, amount),
                              after, done);
}

gpc_event_info query_event(gpc_event *event)
{
    gpc_event_info info = GPC_EVENT_INFO();
    assert_ok(gpc_event_query(event, &info));
    return info;
}

sem_t *test_semaphore(void)
{
    sem_t *semaphore = test_host(sizeof *semaphore);
    assert_int_equal(sem_init(semaphore, 0, 0), 0);
    return semaphore;
}

gpc_status post_task(void *semaphore)
{
    sem_post(semaphore);
    return GPC_OK;
}

gpc_status await_task(void *semaphore)
{
    return sem_wait(semaphore) == 0 ? GPC_OK : GPC_ERROR_IO;
}

gpc_status count_task(void *counter)
{
    atomic_fetch_add((atomic_int *)counter, 1);
    return GPC_OK;
}

gpc_status failing_task(void *unused)
{
    (void)unused;
    return GPC_ERROR_IO;
}

static void remove_file(void *path)
{
    unlink(path);
    free(path);
}

const char *temporary_path(void)
{
    char *path;
    assert_true(asprintf(&path, "%s/gpc 'test' XXXXXX", P_tmpdir) > 0);
    int fd = mkstemp(path);
    assert_true(fd >= 0);
    close(fd);
    test_defer(remove_file, path);
    return path;
}
