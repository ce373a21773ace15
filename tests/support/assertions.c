#include "support.h"

#include <string.h>

void test_fail(const char *file, int line)
{
    _fail(file, line);
    abort();
}

void test_skip(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_message("Skipped because ");
    vprint_message(format, arguments);
    print_message("\n");
    va_end(arguments);
    skip();
    abort();
}

bool test_contains(const char *string, const char *part)
{
    if (string && strstr(string, part))
        return true;
    print_error("\"%s\" is not in: %s\n", part, string ? string : "(null)");
    return false;
}

bool test_status_is(gpc_status actual, gpc_status expected, const char *text, const char *call)
{
    if (actual == expected)
        return !text || test_contains(gpc_last_error(), text);
    print_error("%s\n  gave %s, not %s\n", call, gpc_status_name(actual),
                gpc_status_name(expected));
    if (actual != GPC_OK && actual != GPC_PENDING)
        print_error("  %s\n", gpc_last_error());
    return false;
}
