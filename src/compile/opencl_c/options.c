#include "compile/opencl_c/options.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

/* Those with no flag only permit something, or ask for what is always done. */
static const struct switch_option {
    const char *name;
    unsigned flag, language_version;
} switches[] = {
    {"-w", OPTION_NO_WARNINGS, 0},
    {"-Werror", OPTION_WARNINGS_ARE_ERRORS, 0},
    {"-g", OPTION_DEBUG, 0},
    {"-cl-single-precision-constant", OPTION_SINGLE_CONSTANTS, 0},
    {"-cl-denorms-are-zero", OPTION_FLUSH_DENORMALS, 0},
    {"-cl-fast-relaxed-math", OPTION_FAST_MATH, 0},
    {"-cl-unsafe-math-optimizations", 0, 0},
    {"-cl-finite-math-only", 0, 0},
    {"-cl-fp32-correctly-rounded-divide-sqrt", OPTION_ROUNDED_DIVISION, 0},
    {"-cl-gpucompute-opencl-precision", OPTION_OPENCL_PRECISION | OPTION_KEPT_HERE, 0},
    {"-cl-gpucompute-fibers", OPTION_FIBERS | OPTION_KEPT_HERE, 0},
    {"-cl-no-subgroup-ifp", OPTION_KEPT_HERE, 0},
    {"-cl-kernel-arg-info", 0, 0},
    {"-cl-mad-enable", 0, 0},
    {"-cl-no-signed-zeros", 0, 0},
    {"-cl-no-signed-zeroes", OPTION_KEPT_HERE, 0}, /* as the options for linking spell it */
    {"-cl-opt-disable", 0, 0},
    {"-cl-strict-aliasing", OPTION_STRICT_ALIASING, 0},
    {"-cl-uniform-work-group-size", 0, 0},
    {"-cl-std=CL1.0", 0, 100},
    {"-cl-std=CL1.1", 0, 110},
    {"-cl-std=CL1.2", 0, 120},
    {"-cl-std=CL2.0", 0, 200},
    {"-cl-std=CL3.0", 0, 300},
};

void options_add_switch(struct unit *unit, struct options *options, const char *name)
{
    for (const struct switch_option *known = switches; known < switches + COUNT_OF(switches);
         known++) {
        if (strcmp(name, known->name) != 0)
            continue;
        options->flags |= known->flag;
        if (known->language_version)
            options->language_version = known->language_version;
        if (known->flag & OPTION_KEPT_HERE)
            return;
        /* Each is said once, and a later -cl-std takes the place of an earlier one. */
        for (size_t i = 0; i < options->others.count; i++) {
            const char **earlier = &options->others.data[i];
            if (*earlier == known->name || (known->language_version && strchr(*earlier, '='))) {
                *earlier = known->name;
                return;
            }
        }
        APPEND(unit, &options->others) = known->name;
        return;
    }
    unit_fail(unit, GPC_ERROR_INVALID_ARGUMENT,
              unit_format(unit, "'%s' is not a build option of OpenCL C", name));
}

static void add_directive(struct unit *unit, struct options *options, char letter, const char *text)
{
    if (strpbrk(text, "\r\n"))
        unit_fail(unit, GPC_ERROR_INVALID_ARGUMENT,
                  unit_format(unit, "the value of the option -%c has a line break", letter));
    int name_length = (int)strcspn(text, "=");
    const char *value = text[name_length] ? text + name_length + 1 : "1";
    /* The comment keeps a final backslash from joining the next line to this one. */
    chars_add_string(unit, &options->directives,
                     letter == 'U'
                         ? unit_format(unit, "#undef %s /**/\n", text)
                         : unit_format(unit, "#define %.*s %s /**/\n", name_length, text, value));
}

/* Programs give these to the OpenCL compiler of the vendor that their device names. */
static const char *const vendors_hints[] = {
    "-O[0-5]",
    "-cl-nv-verbose",
    "-cl-nv-opt-level=[0-9]",
    "-cl-nv-arch=sm_*",
    "-cl-intel-greater-than-4GB-buffer-required",
    "-cl-intel-no-prera-scheduling",
    "-fbin-*",
    "-fno-bin-*",
};
static const char *const vendors_options_with_values[] = {"-cl-nv-arch", "-cl-nv-opt-level",
                                                          "-cl-nv-maxrregcount"};

static bool matches_one_of(const char *option, const char *const *patterns, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (fnmatch(patterns[i], option, 0) == 0)
            return true;
    return false;
}

static bool take_register_limit(struct options *options, const char *option)
{
    static const char name[] = "-cl-nv-maxrregcount=";
    if (strncmp(option, name, strlen(name)) != 0)
        return false;
    const char *digits = option + strlen(name);
    options->register_limit = (unsigned)min_u64(strtoull(digits, NULL, 10), UINT16_MAX);
    return *digits && !digits[strspn(digits, "0123456789")];
}

void options_parse(struct unit *unit, const struct translate_request *request,
                   struct options *options)
{
    *options = (struct options){.language_version = 120};
    chars_add_string(unit, &options->directives, "");
    for (size_t i = 0; i < request->option_count; i++) {
        const char *option = request->options[i];
        if (i + 1 < request->option_count && matches_one_of(option, vendors_options_with_values,
                                                            COUNT_OF(vendors_options_with_values)))
            option = unit_format(unit, "%s=%s", option, request->options[++i]);
        if (matches_one_of(option, vendors_hints, COUNT_OF(vendors_hints)) ||
            take_register_limit(options, option))
            continue;
        if (option[0] != '-' || !option[1] || !strchr("DUI", option[1])) {
            options_add_switch(unit, options, option);
            continue;
        }
        const char *value = option + 2;
        if (!*value && i + 1 < request->option_count)
            value = request->options[++i];
        if (!*value)
            unit_fail(unit, GPC_ERROR_INVALID_ARGUMENT,
                      unit_format(unit, "the option %s needs a value", option));
        if (option[1] == 'I')
            APPEND(unit, &options->folders) = value;
        else
            add_directive(unit, options, option[1], value);
    }
    unit->hide_warnings = options->flags & OPTION_NO_WARNINGS;
    unit->warnings_are_errors = options->flags & OPTION_WARNINGS_ARE_ERRORS;
}
