/* The files that a C++ source includes. NVRTC and hiprtc do not say what they read, so this finds
 * all that they might, whatever the conditionals do. The compiler's own headers are left out. */
#ifndef COMPILE_INCLUDES_H
#define COMPILE_INCLUDES_H

#include "compile/dependencies.h"
#include "compile/input.h"

/* Starts zeroed. The files that were found, by the names that #include gave them. */
struct includes {
    struct words names, texts; /* without byte-order marks */
    bool has_mark;             /* one of the files starts with one */
    bool is_ambiguous;         /* one name stands for two different files */
};

/* Also adds every path that was tried to `dependencies`. */
gpc_status includes_scan(const struct input *input, struct includes *includes,
                         struct dependencies *dependencies);
void includes_clear(struct includes *includes);

#endif
