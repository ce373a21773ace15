/* Running part of a test in a process of its own. */
#include "internal.h"

#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

const char *test_child_name(int argc, char **argv)
{
    if (argc != 3 || strcmp(argv[1], "--child") != 0)
        return NULL;
    start_time_limit();
    return argv[2];
}

static size_t length_of(const char *const *list)
{
    size_t length = 0;
    while (list && list[length])
        length++;
    return length;
}

/* The first setting of a name is the one that getenv() finds. */
static char **environment_with(const char *const *settings)
{
    size_t added = length_of(settings), inherited = length_of((const char *const *)environ);
    char **environment = test_host((added + inherited + 1) * sizeof *environment);
    for (size_t i = 0; i < added; i++)
        environment[i] = (char *)settings[i];
    memcpy(environment + added, environ, (inherited + 1) * sizeof *environment);
    return environment;
}

static const char *read_and_close(int file)
{
    size_t size = (size_t)lseek(file, 0, SEEK_END);
    char *text = test_host(size + 1);
    assert_int_equal(pread(file, text, size, 0), size);
    text[size] = '\0';
    close(file);
    return text;
}

struct test_child test_run_child(const char *name, const char *const *environment)
{
    int output = memfd_create("output", MFD_CLOEXEC), errors = memfd_create("errors", MFD_CLOEXEC);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO);

    char *program = realpath("/proc/self/exe", NULL);
    test_defer(free, program);
    char *arguments[] = {program, "--child", (char *)name, NULL};
    pid_t child;
    int failure =
        posix_spawn(&child, program, &actions, NULL, arguments, environment_with(environment));
    posix_spawn_file_actions_destroy(&actions);
    assert_int_equal(failure, 0);

    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    return (struct test_child){
        .status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
        .output = read_and_close(output),
        .errors = read_and_close(errors),
    };
}
