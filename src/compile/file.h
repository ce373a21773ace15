/* Reading whole files. */
#ifndef COMPILE_FILE_H
#define COMPILE_FILE_H

#include "compile/bytes.h"

#define FILE_SIZE_LIMIT ((size_t)1 << 30)

/* Fills `contents`, which starts zeroed and stays so on failure. Gives 0 or an errno value, and
 * sets no error text, since a missing file is often no failure. */
int file_read(const char *path, struct writer *contents);

/* The same, but anything other than a regular file is ENOENT, so that it cannot block. */
int file_read_regular(const char *path, struct writer *contents);

/* Appends the rest of an open file. Gives 0 or an errno value. */
int file_read_open(int file, struct writer *contents);

#endif
