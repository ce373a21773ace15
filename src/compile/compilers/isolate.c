#include "compile/compilers/isolate.h"

#include "base/error.h"
#include "compile/bundle.h"
#include "compile/file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* The reply proves that it is whole, since the application may reap the child before we can. */
static const struct seal reply_seal = {"reply", "GPCreply", 1};

__attribute__((noreturn)) static void run_child(program_work *work, const void *state,
                                                struct program *program, int file)
{
    /* The application's handlers are not for this process. */
    for (int number = 1; number < NSIG; number++)
        if (signal(number, SIG_DFL) == SIG_IGN)
            signal(number, SIG_IGN);
    file = fcntl(file, F_DUPFD, STDERR_FILENO + 1);
    int nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);

    gpc_status status = work(state, program);
    struct writer reply = {0};
    seal_begin(&reply, &reply_seal);
    write_u32(&reply, (uint32_t)status);
    if (status == GPC_OK) {
        write_string(&reply, program->log);
        program_write(&reply, program);
    } else {
        write_u64(&reply, (uint64_t)gpc_last_native_error());
        write_string(&reply, error_cause());
    }
    _exit(seal_end(&reply) != GPC_OK || write(file, reply.data, reply.size) < 0);
}

static gpc_status take_reply(struct reader file, int exit_status, struct program *program)
{
    struct reader reply;
    if (seal_open(file, &reply_seal, &reply) != GPC_OK)
        return error_set(GPC_ERROR_BUILD, "the compiler's process ended early: %s",
                         WIFSIGNALED(exit_status) ? strsignal(WTERMSIG(exit_status)) : "it exited");
    gpc_status status = (gpc_status)read_u32(&reply);
    if (status != GPC_OK) {
        int64_t native = (int64_t)read_u64(&reply);
        struct reader cause = read_blob(&reply);
        return error_set_native(status, native, "%.*s", (int)cause.size, cause.data);
    }
    program_clear(program);
    program->log = read_string(&reply);
    return program_read(&reply, program);
}

gpc_status isolate(program_work *work, const void *state, struct program *program)
{
    int file = memfd_create("gpucompute-compiler", MFD_CLOEXEC);
    pid_t child = file < 0 ? -1 : fork();
    if (child == 0)
        run_child(work, state, program, file);

    int exit_status = 0, error = child < 0 ? errno : 0;
    while (!error && waitpid(child, &exit_status, 0) < 0 && errno == EINTR)
        continue;
    struct writer reply = {0};
    if (!error)
        error = lseek(file, 0, SEEK_SET) < 0 ? errno : file_read_open(file, &reply);
    if (file >= 0)
        close(file);

    gpc_status status = error ? error_set(GPC_ERROR_OUT_OF_HOST_MEMORY,
                                          "cannot run the compiler's process: %s", strerror(error))
                              : take_reply(reader_of(reply.data, reply.size), exit_status, program);
    free(reply.data);
    return status;
}

gpc_status isolate_reopen(const struct compiler *compiler, const struct library_symbol *symbols,
                          size_t count, void *table, Lmid_t *space)
{
    void *library = dlmopen(LM_ID_NEWLM, library_path(compiler->library), RTLD_LAZY);
    if (!library || dlinfo(library, RTLD_DI_LMID, space) != 0)
        return error_set(GPC_ERROR_UNAVAILABLE, "%s", dlerror());
    return library_resolve(library, symbols, count, table);
}
