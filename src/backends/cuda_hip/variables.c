/* The variables of modules whose addresses have been given out. ROCm says of every one that it is
 * on device 0, so each device keeps a list of its own. */
#include "backends/cuda_hip/backend.h"

#include <stdlib.h>

struct variable {
    struct list link;
    const struct native_module *module;
    const void *address;
};

static bool has(const struct device_variables *variables, const struct native_module *module,
                const void *address)
{
    list_for_each (link, &variables->list) {
        const struct variable *variable = CONTAINER_OF(link, struct variable, link);
        if (variable->address == address && (!module || variable->module == module))
            return true;
    }
    return false;
}

gpc_status OWN(variables_add)(struct device_variables *variables,
                              const struct native_module *module, const void *address)
{
    struct variable *variable = malloc(sizeof *variable);
    if (!variable)
        return error_no_memory();
    *variable = (struct variable){.module = module, .address = address};
    pthread_mutex_lock(&variables->lock);
    if (has(variables, module, address))
        free(variable);
    else
        list_append(&variables->list, &variable->link);
    pthread_mutex_unlock(&variables->lock);
    return GPC_OK;
}

bool OWN(variables_have)(struct device_variables *variables, const void *address)
{
    pthread_mutex_lock(&variables->lock);
    bool found = has(variables, NULL, address);
    pthread_mutex_unlock(&variables->lock);
    return found;
}

void OWN(variables_forget)(struct device_variables *variables, const struct native_module *module)
{
    pthread_mutex_lock(&variables->lock);
    list_for_each (link, &variables->list) {
        struct variable *variable = CONTAINER_OF(link, struct variable, link);
        if (variable->module == module) {
            list_remove(link);
            free(variable);
        }
    }
    pthread_mutex_unlock(&variables->lock);
}
