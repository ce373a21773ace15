/* The OpenCL functions that this folder defines, as X(name), for the dispatch table. */
#ifndef ICD_PROGRAM_ENTRIES_H
#define ICD_PROGRAM_ENTRIES_H

#define PROGRAM_ENTRIES(X)

#endif
