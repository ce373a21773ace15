/* Each case is a kernel that checks itself and leaves the first line that failed in `report`.
 * `zero` comes from the host, so that the compiler cannot work everything out in advance. */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#define CASE(name) kernel void name(global int *report, global int *scratch, int zero)

#define CHECK(...)                                                                                 \
    do {                                                                                           \
        report[1]++;                                                                               \
        if (!(__VA_ARGS__) && !report[0])                                                          \
            report[0] = __LINE__;                                                                  \
    } while (0)

#define CHECK_ALL(a, ...) CHECK(all((a) == (__VA_ARGS__)))
