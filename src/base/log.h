/* Lines on stderr, for those who ask for them. */
#ifndef BASE_LOG_H
#define BASE_LOG_H

#include "base/base.h"

/* Writes one line if GPUCOMPUTE_LOG is on. */
void log_line(const char *format, ...) PRINTF_LIKE(1, 2);

/* Writes one line regardless: for what another setting has asked for. */
void log_report(const char *format, ...) PRINTF_LIKE(1, 2);

#endif
