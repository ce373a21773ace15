#ifndef TESTS_BUILTINS_BACKEND_H
#define TESTS_BUILTINS_BACKEND_H

#include "support.h"

/* Whether the built-ins are this library's. Otherwise they are the driver's, which may be PoCL's,
 * and the tests step round the places where PoCL 3.1 departs from the specification. */
static inline bool uses_the_prelude(void)
{
    return test_backend_is("cuda") || test_backend_is("hip");
}

#endif
