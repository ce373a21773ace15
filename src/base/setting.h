/* The library's environment variables. */
#ifndef BASE_SETTING_H
#define BASE_SETTING_H

#include "base/base.h"

/* The variable's value, or NULL if it is unset or blank. */
const char *setting_text(const char *name);

/* 1, true, yes and on, or 0, false, no and off, in any case and with any spaces around them. Unset
 * or blank gives `fallback`. Anything else is GPC_ERROR_INVALID_ARGUMENT, and also gives it. */
gpc_status setting_flag(const char *name, bool fallback, bool *value);

#endif
