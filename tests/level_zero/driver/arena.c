/* Pages of one sparse file. As with Intel's driver, an IPC handle begins with a file descriptor,
 * which the application must carry to the other process and write back into the handle. */
#include "driver.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    PAGE = 4096
};
#define ARENA_SIZE (INT64_C(1) << 50)

struct ipc_handle {
    int file;
    uint64_t offset, size;
};

static int arena = -1;
static uint64_t next_offset;

/* An access past the end faults, on a guard page. */
static bool map(struct pages *pages, int file)
{
    int reserve = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
    pages->address = mmap(NULL, pages->size + PAGE, PROT_NONE, reserve, -1, 0);
    if (pages->address == MAP_FAILED)
        return false;
    if (mmap(pages->address, pages->size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, file,
             (off_t)pages->offset) != MAP_FAILED)
        return true;
    munmap(pages->address, pages->size + PAGE);
    return false;
}

bool pages_allocate(struct pages *pages, size_t size)
{
    if (arena < 0) {
        arena = memfd_create("Level Zero test memory", MFD_CLOEXEC);
        REQUIRE(arena >= 0 && ftruncate(arena, ARENA_SIZE) == 0, "cannot make the arena");
    }
    *pages = (struct pages){.offset = next_offset, .size = align_up(size, PAGE)};
    next_offset += pages->size;
    return map(pages, arena);
}

void pages_export(const struct pages *pages, char *handle)
{
    struct ipc_handle contents = {arena, pages->offset, pages->size};
    memset(handle, 0, ZE_MAX_IPC_HANDLE_SIZE);
    memcpy(handle, &contents, sizeof contents);
}

static bool is_arena(int file)
{
    return lseek(file, 0, SEEK_END) == ARENA_SIZE;
}

bool pages_import(struct pages *pages, const char *handle)
{
    struct ipc_handle contents;
    memcpy(&contents, handle, sizeof contents);
    *pages = (struct pages){.offset = contents.offset, .size = contents.size, .imported = true};
    return is_arena(contents.file) && map(pages, contents.file);
}

void pages_close_file(int file)
{
    REQUIRE(is_arena(file), "the driver's file descriptor was closed by someone else");
    close(file);
}

void pages_free(const struct pages *pages)
{
    munmap(pages->address, pages->size + PAGE);
    if (!pages->imported)
        fallocate(arena, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)pages->offset,
                  (off_t)pages->size);
}
