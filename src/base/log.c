#include "base/log.h"

#include "base/setting.h"

#include <stdarg.h>
#include <stdio.h>

static void write_line(const char *format, va_list arguments)
{
    flockfile(stderr);
    fputs("gpucompute: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    funlockfile(stderr);
}

void log_line(const char *format, ...)
{
    /* A value that is neither on nor off is refused when a context is made. */
    bool wanted;
    setting_flag("GPUCOMPUTE_LOG", false, &wanted);
    if (!wanted)
        return;
    va_list arguments;
    va_start(arguments, format);
    write_line(format, arguments);
    va_end(arguments);
}

void log_report(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_line(format, arguments);
    va_end(arguments);
}
