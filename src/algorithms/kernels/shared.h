/* What the kernels and the code that launches them agree on. It is both C and OpenCL C. */
#ifndef GPC_SHARED_H
#define GPC_SHARED_H

/* How a device runs the algorithms: ../device.c chooses. */
#define GPC_SERIAL 0      /* a group is one item, which loops */
#define GPC_MULTI_PASS 1  /* no group waits for another */
#define GPC_SINGLE_PASS 2 /* a group may wait for one that started before it */

/* What a program with the caller's text is built for. */
#define GPC_REDUCE 0
#define GPC_LOCATE 1 /* a reduction with a position */
#define GPC_SCAN 2
#define GPC_SELECT 3
#define GPC_HISTOGRAM 4

/* The `flags` of the kernels of fold.cl. */
#define GPC_EXCLUSIVE 1
#define GPC_LONG_TALLY 2

/* At least as many as the tree of look_back.cl has. */
#define GPC_NODES(tiles) ((tiles) + (tiles) / 8)

/* For the sort on a GPU: the values of a digit, and the counts at the start of its scratch memory.
 */
#define GPC_DIGITS 256
#define GPC_SORT_HEAD (9 * GPC_DIGITS)

/* For the sort on a CPU: the most buckets, the samples for each, and the cells of their table. */
#define GPC_BUCKETS 1024
#define GPC_SAMPLES 32
#define GPC_CELLS 65536

#endif
