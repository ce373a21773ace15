#include "translation.h"

#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static struct translation last;

struct translate_request request_for(const char *source, const char *const *options)
{
    static const struct target hopper = {.family = TARGET_NVIDIA, .architecture = "sm_90"};
    struct translate_request request = {
        .source = file_of("main.cl", source), .options = options, .target = &hopper};
    while (options && options[request.option_count])
        request.option_count++;
    return request;
}

struct source_file file_of(const char *name, const char *text)
{
    return (struct source_file){name, text, strlen(text)};
}

const struct translation *translated(struct translate_request request)
{
    translation_clear(&last);
    assert_ok(translate_to_cxx(&request, &last));
    return &last;
}

const struct translation *resolved(struct translate_request request)
{
    translation_clear(&last);
    assert_ok(translate_resolve(&request, &last));
    return &last;
}

void assert_refused(const struct example *examples, size_t count)
{
    bool all_refused = true;
    for (size_t i = 0; i < count; i++) {
        struct translate_request request = request_for(examples[i].source, NULL);
        translation_clear(&last);
        all_refused &= test_status_is(translate_to_cxx(&request, &last), GPC_ERROR_BUILD,
                                      examples[i].expected, examples[i].expected) &&
                       !last.text;
    }
    assert_true(all_refused);
}

static char *repeat(char *end, const char *text, size_t count)
{
    for (size_t i = 0; text && i < count; i++)
        end = stpcpy(end, text);
    return end;
}

const char *nested(struct nest nest)
{
    static char text[4 << 20];
    char *end = repeat(text, nest.before, 1);
    end = repeat(end, nest.opening, nest.count);
    end = repeat(end, nest.middle, 1);
    end = repeat(end, nest.closing, nest.count);
    *repeat(end, nest.after, 1) = '\0';
    return text;
}

static char scratch[] = "/tmp/gpucompute-language-XXXXXX";

int enter_scratch_folder(void **state)
{
    return mkdtemp(scratch) ? chdir(scratch) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    return remove(path);
}

int leave_scratch_folder(void **state)
{
    return nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

void write_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    assert_true(fputs(text, file) >= 0);
    assert_int_equal(fclose(file), 0);
}
