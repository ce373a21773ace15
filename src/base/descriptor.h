/* Checking what the application gives a public function, and the structs that begin with a size. */
#ifndef BASE_DESCRIPTOR_H
#define BASE_DESCRIPTOR_H

#include "base/error.h"

/* Returns an error that names the parameter if it is NULL. */
#define REQUIRE(pointer)                                                                           \
    do {                                                                                           \
        if (UNLIKELY(!(pointer)))                                                                  \
            return error_set(GPC_ERROR_INVALID_ARGUMENT, "%s is NULL", #pointer);                  \
    } while (0)

/* The same for a parameter that receives a handle or pointer, which it sets to NULL. */
#define REQUIRE_OUTPUT(pointer)                                                                    \
    do {                                                                                           \
        REQUIRE(pointer);                                                                          \
        *(pointer) = NULL;                                                                         \
    } while (0)

/* Copies a caller's descriptor, of any version or NULL, into a whole one. */
gpc_status api_read_desc(const void *given, void *desc, size_t size);

/* Copies as much of a whole query result as the caller's struct holds, and zeroes any more. */
gpc_status api_write_info(void *given, const void *info, size_t size);

/* Refuses flags outside `known`. */
gpc_status api_check_flags(uint32_t flags, uint32_t known);

gpc_status api_check_reserved(uint32_t reserved);

#endif
