/* Small pieces of work whose order can be told from their results. */
#ifndef TESTS_EVENTS_WORK_H
#define TESTS_EVENTS_WORK_H

#include "support.h"

#include <semaphore.h>
#include <stdatomic.h>

/* stir(to, from, rounds) sets each to[i] to stirred(from[i], rounds), slowly if `rounds` is large.
 * blend(to, from, key) sets it to mixed(to[i], from[i], key). add(to, amount) adds to it. */
gpc_kernel *work_kernel(gpc_device *device, const char *name);
uint32_t stirred(uint32_t value, uint32_t rounds);
uint32_t mixed(uint32_t to, uint32_t from, uint32_t key);

/* Enough rounds for a command to be still running when the next is enqueued. */
#define SLOW 200000u

/* Zeroed device memory of `count` words, and one word of it once the fixture's queue is finished.
 */
uint32_t *words_on(gpc_device *device, size_t count);
uint32_t read_word(const uint32_t *word);

/* Launches of one item, on the queue's device. */
gpc_status enqueue_stir(gpc_queue *queue, uint32_t *to, const uint32_t *from, uint32_t rounds,
                        const gpc_wait_list *after, gpc_event **done);
gpc_status enqueue_add(gpc_queue *queue, uint32_t *to, uint32_t amount, const gpc_wait_list *after,
                       gpc_event **done);

gpc_event_info query_event(gpc_event *event);

/* A semaphore that lasts until the test ends, and host tasks on one. */
sem_t *test_semaphore(void);
gpc_status post_task(void *semaphore);
gpc_status await_task(void *semaphore);

/* Adds one to an atomic_int. */
gpc_status count_task(void *counter);

/* Returns GPC_ERROR_IO. */
gpc_status failing_task(void *unused);

/* A name in the temporary folder, removed when the test ends. It holds a space and a quote. */
const char *temporary_path(void);

#endif
