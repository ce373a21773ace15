#include "backends/backend.h"

/* Weak, so that one that the build leaves out is NULL. */
#define OPTIONAL_BACKEND extern const struct backend __attribute__((weak, visibility("hidden")))
OPTIONAL_BACKEND cuda_backend, hip_backend, level_zero_backend, host_backend, opencl_backend,
    check_backend;

const struct backend_entry backend_table[] = {
    {"cuda", &cuda_backend, false, false},
    {"hip", &hip_backend, false, false},
    {"level_zero", &level_zero_backend, false, false},
    {"opencl", &opencl_backend, true, false},
    {"host", &host_backend, true, false},
    {"check", &check_backend, false, true},
};
const uint32_t backend_table_size = COUNT_OF(backend_table);

_Static_assert(COUNT_OF(backend_table) <= BACKEND_LIMIT, "raise BACKEND_LIMIT");
