/* Targets by name, and which programs run on which. */
#ifndef COMPILE_TARGET_H
#define COMPILE_TARGET_H

#include "compile/program.h"

/* "sm_90a" is {90, 'a', false}; "compute_75" is {75, 0, true}. */
struct nvidia_architecture {
    unsigned number;
    char suffix; /* 'a': for this one only; 'f': for its family only */
    bool is_virtual;
};

bool nvidia_architecture_parse(const char *name, struct nvidia_architecture *architecture);

/* Parses one of gpc_bundle_create()'s targets, whatever its case. */
gpc_status target_parse(struct reader name, struct target *target);

/* "sm_90", "spirv": for messages. */
const char *target_name(const struct target *target);

/* Keeps the programs that may run on `target`, best first. If there are none, gives
 * GPC_ERROR_INVALID_BINARY and says what they are for. */
gpc_status target_select(const struct target *target, struct program_list *list);

/* Appends a phrase such as "a cubin for sm_90". */
void program_describe(const struct program *program, struct writer *text);

#endif
