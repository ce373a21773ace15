/* The table through which the loader calls the driver. */
#include "object.h"
#include "program/entries.h"

#define ENTRY(name) .name = name,

const cl_icd_dispatch dispatch_table = {PROGRAM_ENTRIES(ENTRY)};
