/* What the algorithms keep for each device: how it runs them, and the programs built for it.
 *
 * The context keeps the kernels, so nothing here holds a reference, and it is all forgotten when
 * the context ends. */
#ifndef ALGORITHMS_DEVICE_H
#define ALGORITHMS_DEVICE_H

#include "algorithms/recipe.h"

/* Constant. */
struct device {
    gpc_device *handle;
    gpc_context *context;
    gpc_device_info info;
    uint32_t method; /* GPC_SERIAL and so on */
    uint32_t team;   /* items in one */
    bool teams_are_sub_groups;
};

/* Both results last as long as the context. The second builds the program if it has to. */
gpc_status device_find(gpc_device *handle, const struct device **device);
gpc_status device_find_program(const struct device *device, const struct recipe *recipe,
                               const struct program **program);

/* A recipe with the settings that follow from the device, and a group of 256 items on a GPU. */
struct recipe device_recipe(const struct device *device, enum program_file file);

#endif
