/* `gpucompute opencl`: runs a program with the library's OpenCL driver as its only platform.
 *
 * The one setting that every loader reads alike is OCL_ICD_VENDORS, as a folder of files that each
 * name a driver. An installation may be moved, so that folder is written here, among the user's
 * temporary files. The tool then becomes the program, which thereby gets every signal and gives its
 * own exit status. */
#include "tool.h"

#include <argp.h>
#include <dlfcn.h>
#include <errno.h>
#include <inttypes.h>
#include <libgen.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define DRIVER "libgpucompute-opencl.so.1"
#define FOLDER_MAX (PATH_MAX + 64)

/* As a shell has them. */
#define EXIT_CANNOT_RUN 126
#define EXIT_NOT_FOUND 127

/* Everything from the program's name on is the program's. */
static error_t parse(int key, char *value, struct argp_state *state)
{
    (void)value;
    if (key == ARGP_KEY_NO_ARGS)
        argp_error(state, "there is no program to run");
    if (key != ARGP_KEY_ARG)
        return ARGP_ERR_UNKNOWN;
    *(char ***)state->input = state->argv + state->next - 1;
    state->next = state->argc;
    return 0;
}

/* The driver is beside the library, or in a build folder beside the library's folder. */
static int find_driver(char driver[PATH_MAX])
{
    Dl_info library;
    char file[PATH_MAX], path[2 * PATH_MAX];
    if (!dladdr(gpc_version(), &library) || !realpath(library.dli_fname, file))
        return tool_fail("cannot tell where libgpucompute is");
    const char *folder = dirname(file);
    static const char *const places[] = {DRIVER, "../icd/" DRIVER};
    for (size_t i = 0; i < sizeof places / sizeof places[0]; i++) {
        snprintf(path, sizeof path, "%s/%s", folder, places[i]);
        if (!realpath(path, driver))
            continue;
        if (strpbrk(driver, "\r\n"))
            return tool_fail("OpenCL loaders cannot read a path with a line break: %s", driver);
        return EXIT_SUCCESS;
    }
    return tool_fail("there is no " DRIVER " in %s: build with -Dicd=enabled", folder);
}

/* FNV-1a. */
static uint64_t hash_of(const char *text)
{
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (; *text; text++)
        hash = (hash ^ (unsigned char)*text) * UINT64_C(0x100000001b3);
    return hash;
}

/* A user has one for each driver, which all runs share. Whoever can write to it chooses code that
 * the program loads, so it must be the user's alone. A failure leaves its cause in errno. */
static bool make_folder(const char *parent, const char *driver, char folder[FOLDER_MAX])
{
    char absolute[PATH_MAX];
    if (!realpath(parent, absolute))
        return false;
    snprintf(folder, FOLDER_MAX, "%s/gpucompute-opencl-%u-%016" PRIx64, absolute, geteuid(),
             hash_of(driver));
    struct stat status;
    if ((mkdir(folder, S_IRWXU) != 0 && errno != EEXIST) || lstat(folder, &status) != 0)
        return false;
    errno = EPERM;
    return S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
           !(status.st_mode & (S_IWGRP | S_IWOTH));
}

/* Other runs may be reading the file, so it is replaced in one step. */
static bool write_driver_file(const char *folder, const char *driver)
{
    char draft[2 * FOLDER_MAX], file[2 * FOLDER_MAX];
    snprintf(draft, sizeof draft, "%s/XXXXXX", folder);
    snprintf(file, sizeof file, "%s/gpucompute.icd", folder);
    int fd = mkstemp(draft);
    if (fd < 0)
        return false;
    bool written = dprintf(fd, "%s\n", driver) > 0;
    if (close(fd) == 0 && written && rename(draft, file) == 0)
        return true;
    unlink(draft);
    return false;
}

static int write_folder(const char *driver, char folder[FOLDER_MAX])
{
    const char *const parents[] = {getenv("TMPDIR"), "/tmp", "/dev/shm"};
    for (size_t i = 0; i < sizeof parents / sizeof parents[0]; i++)
        if (parents[i] && make_folder(parents[i], driver, folder) &&
            write_driver_file(folder, driver))
            return EXIT_SUCCESS;
    return tool_fail("cannot write a file for the OpenCL loader in TMPDIR, /tmp or /dev/shm: %s",
                     strerror(errno));
}

/* The library's `opencl` backend finds the vendors' drivers by what the setting was. If this
 * command runs under itself, that is what it was at first. */
static bool set_aside(const char *name, const char *new_name)
{
    const char *value = getenv(name);
    return setenv(new_name, value ? value : "", false) == 0 && unsetenv(name) == 0;
}

static int point_loaders_at(const char *folder)
{
    /* Older loaders of Khronos's join a file's name to the folder's with nothing between. */
    char value[FOLDER_MAX + 1];
    snprintf(value, sizeof value, "%s/", folder);
    if (!set_aside("OCL_ICD_VENDORS", "GPUCOMPUTE_ICD_VENDORS") ||
        !set_aside("OCL_ICD_FILENAMES", "GPUCOMPUTE_ICD_FILENAMES") ||
        unsetenv("OCL_ICD_DEFAULT_PLATFORM") != 0 || setenv("OCL_ICD_VENDORS", value, true) != 0)
        return tool_fail("cannot set the environment: %s", strerror(errno));
    return EXIT_SUCCESS;
}

/* OpenCL has no way to tell a program why a platform has no device, so that is said here. The
 * program still runs unless the setting is malformed, since it may start others elsewhere. */
static int check_selection(void)
{
    if (!getenv("GPUCOMPUTE_BACKEND"))
        return EXIT_SUCCESS;
    gpc_context *context;
    gpc_status status = gpc_context_create(NULL, &context);
    if (status == GPC_OK)
        gpc_context_release(context);
    else
        tool_fail("%s", tool_cause());
    return status == GPC_ERROR_INVALID_ARGUMENT ? EXIT_FAILURE : EXIT_SUCCESS;
}

int opencl_command(int argc, char **argv)
{
    static const struct argp parser = {
        .parser = parse,
        .args_doc = "PROGRAM [ARGUMENT...]",
        .doc = "Run an OpenCL program with libgpucompute as its only platform.\v"
               "GPUCOMPUTE_BACKEND chooses the platform's devices. The exit status is the "
               "program's.",
    };
    char **program = NULL;
    argp_parse(&parser, argc, argv, ARGP_IN_ORDER, NULL, (void *)&program);

    char driver[PATH_MAX] = "", folder[FOLDER_MAX];
    if (find_driver(driver) || write_folder(driver, folder) || point_loaders_at(folder) ||
        check_selection())
        return EXIT_FAILURE;

    execvp(program[0], program);
    int status = errno == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
    tool_fail("cannot run %s: %s", program[0], strerror(errno));
    return status;
}
