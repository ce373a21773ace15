/* GPUCOMPUTE_TRACE: a timeline in the JSON trace format that Perfetto opens. */
#ifndef CORE_SCHEDULE_TRACE_H
#define CORE_SCHEDULE_TRACE_H

#include <gpucompute/event.h>

/* Opens the file, if one is asked for. */
gpc_status trace_start(void);

/* A number for a new queue's tracks, or 0 if there is no trace. */
uint32_t trace_new_queue(void);

/* The track of the calling thread, or 0 if there is no trace. */
uint64_t trace_thread(void);

/* Adds the command once it has ended, with arrows from `after`, which may be NULL. */
void trace_command(gpc_event *event, const char *label, const gpc_wait_list *after);

/* Begin and end a slice of the calling thread's track. A call's own slice must not cross that. */
void trace_push_range(const char *name);
void trace_pop_range(void);

/* Leaves the file whole. */
void trace_flush(void);

#endif
