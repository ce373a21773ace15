/* The bundles that releases wrote, built in so that the tests can run from any folder. */
#ifndef TESTS_MODULES_RELEASED_H
#define TESTS_MODULES_RELEASED_H

#include <stddef.h>

#define EMBED_BUNDLE(name)                                                                         \
    __asm__(".pushsection .rodata\n" #name "_start: .incbin \"" BUNDLE_FOLDER "/" #name            \
            ".gpc\"\n" #name "_end: .popsection\n");                                               \
    __attribute__((visibility("hidden"))) extern const char name##_start[], name##_end[]
#define BUNDLE_DESC(name)                                                                          \
    GPC_MODULE_DESC(.code = name##_start,                                                          \
                    .size = (size_t)((uintptr_t)name##_end - (uintptr_t)name##_start))

EMBED_BUNDLE(version_1);
EMBED_BUNDLE(release_1_1);
#define VERSION_1_DESC BUNDLE_DESC(version_1)
#define RELEASE_1_1_DESC BUNDLE_DESC(release_1_1)

#endif
