/* The bundle version_1.gpc, built in so that the tests can run from any folder. */
#ifndef TESTS_MODULES_VERSION_1_H
#define TESTS_MODULES_VERSION_1_H

#include <stddef.h>

__asm__(".pushsection .rodata\n"
        "version_1_start: .incbin \"" VERSION_1_PATH "\"\n"
        "version_1_end: .popsection\n");
__attribute__((visibility("hidden"))) extern const char version_1_start[], version_1_end[];

#define VERSION_1_DESC                                                                             \
    GPC_MODULE_DESC(.code = version_1_start,                                                       \
                    .size = (size_t)((uintptr_t)version_1_end - (uintptr_t)version_1_start))

#endif
