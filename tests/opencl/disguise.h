/* PoCL's CPU device, made to look like a GPU of another vendor. */
#ifndef TESTS_OPENCL_DISGUISE_H
#define TESTS_OPENCL_DISGUISE_H

/* Changes the backend's loaded entry points. `model` is "cpu" (no change), "svm" (coarse-grain SVM)
 * or "usm". A kernel that is launched without leave to reach all memory aborts the program. */
void disguise_driver(const char *model);

#endif
