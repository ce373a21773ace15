/* The compiler is run twice, to compile and to link. The link takes none of the source's options
 * and no start-up files, with which -ffast-math would change the rounding of whoever loads the
 * result. */
#include "compile/compilers/system.h"

#include "base/check_kernel.h"
#include "base/error.h"
#include "base/host_kernel.h"
#include "base/setting.h"
#include "base/system_compiler.h"
#include "compile/check/instrument.h"
#include "compile/cxx/host_kernels.h"
#include "compile/file.h"
#include "compile/formats/elf_file.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PREPROCESSED "0.ii"

/* The options name processors, since compilers older than GCC 11 do not know the levels' names. */
const struct host_level host_levels[] = {
#if defined(__x86_64__)
    {"x86-64", "-march=x86-64", true},
    {"x86-64-v2", "-march=nehalem", false},
    {"x86-64-v3", "-march=haswell", true},
    {"x86-64-v4", "-march=skylake-avx512", true},
#elif defined(__aarch64__)
    {"aarch64", "-march=armv8-a", true},
#endif
    {0},
};

const struct host_level *host_level_named(const char *name)
{
    for (const struct host_level *level = host_levels; level->name; level++)
        if (strcmp(level->name, name) == 0)
            return level;
    return NULL;
}

bool system_is_clang(const struct compiler *compiler)
{
    return strstr(compiler->file, "clang");
}

/* The messages are wanted in English, and the assembler and linker are found through PATH. */
static gpc_status list_environment(struct system_run *run)
{
    static const char *const dropped[] = {
        "PWD=", "TMPDIR=", "LD_PRELOAD=", "PATH=", "LC_ALL=", "DEPENDENCIES_OUTPUT=", NULL};
    const char *path = setting_text("PATH");
    words_add(&run->environment, "TMPDIR=%s", run->workshop.folder);
    words_add(&run->environment, "LC_ALL=C");
    if (checked_sub_group_size(run->job->target))
        words_add(&run->environment, "PWD=" CHECK_WORKING_FOLDER);
    words_add(&run->environment, "PATH=%s%s" USUAL_PATH, path ? path : "", path ? ":" : "");
    return workshop_inherit_environment(dropped, &run->environment);
}

/* GCC leads up to an error inside the prelude with a trace that ends at the user's call. This puts
 * the error at that call, and drops the trace. */
static void move_errors_to_calls(const char *log, struct writer *out)
{
    struct reader call = reader_of("", 0);
    bool has_said = false;
    for (const char *end; *log; log = end + (*end != '\0')) {
        end = strchrnul(log, '\n');
        size_t length = (size_t)(end - log);
        const char *trace = memmem(log, length, ":   required from here", 22);
        const char *cause = memmem(log, length, ": error: ", 9);
        bool in_prelude = strncmp(log, "<built-ins>", 11) == 0;
        if (trace && !in_prelude) {
            has_said &= call.size == (size_t)(trace - log) && !memcmp(call.data, log, call.size);
            call = reader_of(log, (size_t)(trace - log));
        } else if (in_prelude && cause && call.size) {
            if (!has_said)
                write_format(out, "%.*s%.*s\n", (int)call.size, call.data, (int)(end - cause),
                             cause);
            has_said = true;
        } else if (cause || (!in_prelude && !memmem(log, length, ": In ", 5))) {
            write_format(out, "%.*s\n", (int)length, log);
        }
    }
}

static gpc_status keep_log(struct system_run *run, const char *printed)
{
    struct writer log = {0};
    if (run->job->translated && !system_is_clang(run->compiler))
        move_errors_to_calls(printed, &log);
    else
        write_format(&log, "%s", printed);
    TRY(writer_finish(&log));
    if (run->job->translated)
        translate_restore_names(log.data);
    gpc_status status = program_add_log(run->program, log.data);
    free(log.data);
    return status;
}

/* Tells a fault of the source from one of the machine, which the compiler reports in the same way.
 */
static gpc_status explain_failure(const struct system_run *run, struct process_end end)
{
    const char *log = run->program->log ? run->program->log : "", *name = run->compiler->path;
    if (strstr(log, "No space left") || strstr(log, "quota exceeded") ||
        strstr(log, "File size limit") || strstr(log, "File too large"))
        return error_set(GPC_ERROR_IO, "%s ran out of disk space in %s: %s", name,
                         run->workshop.folder, log);
    if (end.signal)
        return error_set(GPC_ERROR_DRIVER, "%s was killed by signal %d (%s)", name, end.signal,
                         strsignal(end.signal));
    if (!*log || strstr(log, "signal terminated program") || strstr(log, "due to signal") ||
        strstr(log, "terminated with signal"))
        return error_set_native(GPC_ERROR_DRIVER, end.exit_code,
                                "%s was killed, or ended with no result%s%s", name,
                                *log ? ": " : "", log);
    return error_set_native(GPC_ERROR_BUILD, end.exit_code, "%s", log);
}

/* Runs the compiler to make the file `name`, and reads that. A program that ignores SIGCHLD hides
 * how the compiler ended, so the result is checked too. */
static gpc_status make(struct system_run *run, struct words *arguments, const char *name,
                       struct writer *contents)
{
    char output[PATH_MAX];
    snprintf(output, sizeof output, "%s/%s", run->workshop.folder, name);
    unlink(output);
    words_add(arguments, "-o%s", output);
    struct process_end end;
    struct writer printed = {0};
    gpc_status status = workshop_run(&run->workshop, arguments, &run->environment, &end, &printed);
    if (status == GPC_OK)
        status = keep_log(run, printed.data);
    free(printed.data);
    words_clear(arguments);
    TRY(status);

    int error = end.exit_code || end.signal ? ENOENT : file_read_regular(output, contents);
    if (error && error != ENOENT)
        return error == ENOMEM
                   ? error_no_memory()
                   : error_set(GPC_ERROR_IO, "cannot read %s: %s", output, strerror(error));
    bool is_text = strcmp(name, PREPROCESSED) == 0;
    if (error || (!is_text && elf_open(reader_of(contents->data, contents->size),
                                       &(struct elf_file){0}) != GPC_OK))
        return explain_failure(run, end);
    return GPC_OK;
}

static gpc_status begin_arguments(const struct system_run *run, const char *options,
                                  struct words *arguments)
{
    words_add(arguments, "%s", run->compiler->path);
    return words_split(arguments, options);
}

static void add_all(struct words *to, const struct words *from)
{
    for (size_t i = 0; i < from->count; i++)
        words_add(to, "%s", from->items[i]);
    to->failed |= from->failed;
}

static gpc_status compile_to(struct system_run *run, const char *options, const char *name,
                             struct writer *contents)
{
    struct words arguments = {0};
    arguments.failed |=
        begin_arguments(run,
                        "-c -pipe -fPIC -fsigned-char -fstack-usage -fno-exceptions -fno-rtti "
                        "-fno-threadsafe-statics -fno-stack-protector -fno-semantic-interposition "
                        "-fno-plt -U_FORTIFY_SOURCE -mtune=generic",
                        &arguments) != GPC_OK;
    /* GCC's unique symbols would be shared between modules, and keep them loaded. */
    arguments.failed |= words_split(&arguments, system_is_clang(run->compiler)
                                                    ? "-fno-caret-diagnostics"
                                                    : "-fno-diagnostics-show-caret -fno-gnu-unique "
                                                      "-fno-extern-tls-init -Wno-psabi") != GPC_OK;
    /* These give the speed of -O3 in less time, and keep short copies from becoming calls. */
    if (!system_is_clang(run->compiler))
        arguments.failed |= words_split(&arguments, "-fvect-cost-model=dynamic -fpeel-loops "
                                                    "-fno-tree-loop-distribute-patterns") != GPC_OK;
    const struct host_level *level = host_level_named(run->job->target->architecture);
    words_add(&arguments, "%s", (level ? level : host_levels)->option);
    add_all(&arguments, &run->workshop.options);
    /* A finding or an assertion names a header by its folder, and not by the link to that. */
    for (size_t i = 0; i < run->workshop.links.count; i++)
        words_add(&arguments, "-ffile-prefix-map=%s/link%zu/=%s/", run->workshop.folder, i,
                  run->workshop.links.items[i]);
    add_all(&arguments, &run->instrumenting);
    arguments.failed |= words_split(&arguments, options) != GPC_OK;
    words_add(&arguments, "-xc++");
    words_add(&arguments, "%s", run->workshop.source);
    return make(run, &arguments, name, contents);
}

gpc_status system_compile_object(struct system_run *run, const char *options)
{
    free(run->object.data);
    run->object = (struct writer){0};
    return compile_to(run, options, "0.o", &run->object);
}

gpc_status system_preprocess(struct system_run *run, struct writer *text)
{
    return compile_to(run, "-E -w -fno-working-directory", PREPROCESSED, text);
}

/* Links the files 0.o, 1.o and so on into the program's code. */
static gpc_status link_objects(struct system_run *run, size_t count)
{
    struct words arguments = {0};
    arguments.failed |= begin_arguments(run, "-shared -nostdlib -Wl,-Bsymbolic,-z,defs,--as-needed",
                                        &arguments) != GPC_OK;
    for (size_t i = 0; i < count; i++)
        words_add(&arguments, "%s/%zu.o", run->workshop.folder, i);
    add_all(&arguments, &run->link_options);
    arguments.failed |= words_split(&arguments, "-lm -lgcc -lc") != GPC_OK;

    struct writer library = {0};
    gpc_status status = make(run, &arguments, "module.so", &library);
    if (status == GPC_OK)
        status = program_set_code(run->program, BINARY_HOST, reader_of(library.data, library.size));
    free(library.data);
    return status;
}

/* A line of the report is "place:function\tbytes\tkind". clang gives the function's symbol, and GCC
 * its declaration, which ends with the name and the parameters. */
static struct reader function_in(struct reader line)
{
    const char *end = memchr(line.data, '(', line.size);
    end = end ? end : line.data + line.size;
    const char *start = end;
    while (start > line.data && start[-1] != ':' && start[-1] != ' ')
        start--;
    return reader_of(start, (size_t)(end - start));
}

/* No entry calls another, so each one's frame counts for it alone. Any other function may be called
 * by all of them, but without recursion only once at a time. */
static gpc_status read_stack_report(struct system_run *run)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/0.su", run->workshop.folder);
    struct writer report = {0};
    int error = file_read_regular(path, &report);
    if (error && error != ENOENT) /* clang writes none for a source with no function */
        return error == ENOMEM
                   ? error_no_memory()
                   : error_set(GPC_ERROR_IO, "cannot read %s: %s", path, strerror(error));
    struct binary *binary = &run->program->binary;
    for (char *rest = report.data, *line; (line = strsep(&rest, "\n"));) {
        char *kind = strrchr(line, '\t'),
             *bytes = kind ? memrchr(line, '\t', (size_t)(kind - line)) : NULL;
        if (!bytes)
            continue;
        struct reader name = function_in(reader_of(line, (size_t)(bytes - line)));
        line[(size_t)(name.data - line) + name.size] = '\0';
        bool is_cxx_entry =
            !run->job->translated && reader_starts_with(name, HOST_CXX_ENTRY_PREFIX);
        read_bytes(&name, is_cxx_entry ? strlen(HOST_CXX_ENTRY_PREFIX) : 0);
        struct signature *kernel = run->job->translated || is_cxx_entry
                                       ? program_find_symbol(run->program, name.data)
                                       : NULL;
        *(kernel ? &kernel->stack_size : &binary->stack_size) += strtoull(bytes + 1, NULL, 10);
    }
    free(report.data);
    return GPC_OK;
}

static gpc_status open_run(struct system_run *run)
{
    snprintf(run->program->architecture, sizeof run->program->architecture, "%s",
             run->job->target->architecture);
    TRY(workshop_open(run->job, &run->workshop));
    if (checked_sub_group_size(run->job->target))
        TRY(instrument(run));
    return list_environment(run);
}

static void close_run(struct system_run *run)
{
    workshop_close(&run->workshop);
    words_clear(&run->environment);
    words_clear(&run->instrumenting);
    words_clear(&run->link_options);
    free(run->object.data);
}

static gpc_status build(struct system_run *run)
{
    TRY(open_run(run));
    TRY(run->job->translated ? system_compile_object(run, "") : host_kernels_compile(run));
    TRY(read_stack_report(run));
    struct reader object = reader_of(run->object.data, run->object.size);
    if (run->job->relocatable)
        return program_set_code(run->program, BINARY_HOST, object);
    TRY(host_kernels_bind_arrays(object, &run->link_options));
    return link_objects(run, 1);
}

/* The kernels of a translation are the program's before it is compiled. */
static gpc_status compile(const struct compiler *compiler, const struct compiler_job *job,
                          struct dependencies *dependencies, struct program *program)
{
    (void)dependencies;
    struct system_run run = {.compiler = compiler, .job = job, .program = program};
    gpc_status status = build(&run);
    close_run(&run);
    return status;
}

static gpc_status link_inputs(struct system_run *run, const struct program *const *inputs,
                              size_t count)
{
    TRY(open_run(run));
    for (size_t i = 0; i < count; i++) {
        char name[32];
        snprintf(name, sizeof name, "%zu.o", i);
        const struct binary *binary = &inputs[i]->binary;
        TRY(workshop_save(&run->workshop, name, reader_of(binary->code, binary->size)));
        TRY(host_kernels_bind_arrays(reader_of(binary->code, binary->size), &run->link_options));
        run->program->binary.stack_size += binary->stack_size;
    }
    return link_objects(run, count);
}

gpc_status system_link(const struct target *target, const struct program *const *inputs,
                       size_t count, struct program *linked)
{
    struct compiler_job job = {.target = target, .source = {"", "", 0}, .translated = true};
    struct system_run run = {.job = &job, .program = linked};
    TRY(system_find(target, &run.compiler));
    gpc_status status = link_inputs(&run, inputs, count);
    close_run(&run);
    return status;
}

static gpc_status locate(struct compiler *compiler)
{
    static const char *const variables[] = {"GCC_EXEC_PREFIX", "COMPILER_PATH", NULL};
    static const char *const option_variables[] = {"CCC_OVERRIDE_OPTIONS", NULL};
    static const char *const folder_variables[] = {"CPATH", "CPLUS_INCLUDE_PATH", NULL};
    static const struct compiler_habits habits = {
        .variables = variables,
        .option_variables = option_variables,
        .folder_variables = folder_variables,
        .describe_parts = instrument_describe,
    };
    char path[PATH_MAX];
    TRY(system_compiler_find(path));
    compiler_locate_file(compiler, path);
    snprintf(compiler->name, sizeof compiler->name, "%s", compiler->file);
    words_clear(&compiler->own_folders);
    words_add(&compiler->own_folders, "/usr/include");
    TRY(words_check(&compiler->own_folders));
    compiler->habits = &habits;
    compiler->compile = compile;
    return GPC_OK;
}

gpc_status system_find(const struct target *target, const struct compiler **compiler)
{
    (void)target;
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static struct compiler found;
    pthread_mutex_lock(&lock);
    gpc_status status = found.compile ? GPC_OK : locate(&found);
    pthread_mutex_unlock(&lock);
    *compiler = &found;
    return status;
}
