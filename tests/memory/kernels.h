/* One source for the whole suite, so that its programs share one build in the cache. */
#ifndef TESTS_MEMORY_KERNELS_H
#define TESTS_MEMORY_KERNELS_H

static const char kernels[] =
    "kernel void set(global uchar *to, int value) { to[get_global_id(0)] = value; }\n"
    "kernel void add(global uchar *to, global const uchar *from, int value) {\n"
    "    to[get_global_id(0)] = from[get_global_id(0)] + value;\n"
    "}\n"
    "kernel void poke(global uchar *base, long offset) { base[offset] = 1; }\n"
    "typedef struct { global int *to; } holder;\n"
    "kernel void follow(global const holder *from) {\n"
    "    from[get_global_id(1)].to[get_global_id(0)] = get_global_id(0) + 1000 * "
    "get_global_id(1);\n"
    "}\n";

#endif
