/* The sources in kernels/, each of which checks itself as check.cl describes. */
#ifndef TESTS_LANGUAGE_CASES_H
#define TESTS_LANGUAGE_CASES_H

#include <gpucompute/gpucompute.h>

#include "check.cl.h"
#include "pointers.cl.h"
#include "records.cl.h"
#include "scalars.cl.h"
#include "statements.cl.h"
#include "vectors.cl.h"

static const gpc_header case_files[] = {
    {"check.cl", embedded_check_cl},     {"scalars.cl", embedded_scalars_cl},
    {"vectors.cl", embedded_vectors_cl}, {"pointers.cl", embedded_pointers_cl},
    {"records.cl", embedded_records_cl}, {"statements.cl", embedded_statements_cl},
};

static const gpc_module_desc all_cases = {
    .struct_size = sizeof(gpc_module_desc),
    .code = "#include \"scalars.cl\"\n#include \"vectors.cl\"\n#include \"pointers.cl\"\n"
            "#include \"records.cl\"\n#include \"statements.cl\"\n",
    .path = "cases.cl",
    .options = "-w",
    .headers = case_files,
    .header_count = sizeof(case_files) / sizeof(case_files[0]),
};

#endif
