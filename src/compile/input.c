#include "compile/input.h"

#include "base/error.h"
#include "compile/bundle.h"
#include "compile/file.h"
#include "compile/formats/formats.h"
#include "compile/token.h"

#include <errno.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define SOURCE_SIZE_LIMIT ((size_t)64 << 20)
#define LIST_LIMIT 65536

static gpc_status check_list(const char *name, const void *items, size_t count)
{
    if (count > LIST_LIMIT)
        return error_set(GPC_ERROR_LIMIT, "there are %zu %s, and the limit is %d", count, name,
                         LIST_LIMIT);
    if (count && !items)
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "%s is NULL, and its count is %zu", name,
                         count);
    return GPC_OK;
}

static gpc_status check_desc(const gpc_module_desc *desc)
{
    if (!desc->code && !desc->path)
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "the descriptor has neither code nor a path");
    if (desc->size > FILE_SIZE_LIMIT)
        return error_set(GPC_ERROR_LIMIT, "the code has %zu bytes, and the limit is %zu",
                         desc->size, FILE_SIZE_LIMIT);
    if (desc->language > GPC_LANGUAGE_CXX)
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "%u is not a language", desc->language);
    if (desc->cache_preference > GPC_PREFER_EQUAL)
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "%u is not a cache preference",
                         desc->cache_preference);

    TRY(check_list("headers", desc->headers, desc->header_count));
    TRY(check_list("name_expressions", desc->name_expressions, desc->name_expression_count));
    TRY(check_list("constants", desc->constants, desc->constant_count));
    for (size_t i = 0; i < desc->header_count; i++)
        if (!desc->headers[i].name || !*desc->headers[i].name || !desc->headers[i].text)
            return error_set(GPC_ERROR_INVALID_ARGUMENT, "header %zu has no name or no text", i);
    for (size_t i = 0; i < desc->name_expression_count; i++)
        if (!desc->name_expressions[i] || !*desc->name_expressions[i])
            return error_set(GPC_ERROR_INVALID_ARGUMENT, "name expression %zu is empty", i);
    for (size_t i = 0; i < desc->constant_count; i++)
        if (!desc->constants[i].value)
            return error_set(GPC_ERROR_INVALID_ARGUMENT, "constant %zu has no value", i);
    return GPC_OK;
}

static gpc_status find_code(const gpc_module_desc *desc, struct input *input)
{
    if (desc->code) {
        input->code = reader_of(desc->code, desc->size ? desc->size : strlen(desc->code));
        if (!desc->size && (format_is_binary(input->code) || bundle_detect(input->code)))
            return error_set(GPC_ERROR_INVALID_ARGUMENT, "the code is a binary, and its size is 0");
        return GPC_OK;
    }
    struct writer contents = {0};
    int error = file_read(desc->path, &contents);
    if (error == ENOMEM)
        return error_no_memory();
    if (error)
        return error_set(error == EFBIG ? GPC_ERROR_LIMIT : GPC_ERROR_IO, "cannot read %s: %s",
                         desc->path, strerror(error));
    input->storage = contents.data;
    input->code = reader_of(contents.data, contents.size);
    return GPC_OK;
}

static gpc_status convert_utf16(struct input *input)
{
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        return error_set(GPC_ERROR_UNAVAILABLE, "cannot convert %s from UTF-16: %s", input->name,
                         strerror(errno));
    char *from = (char *)input->code.data;
    size_t left = input->code.size, room = 2 * left;
    char *text = malloc(room), *end = text;
    if (text)
        iconv(converter, &from, &left, &end, &room);
    iconv_close(converter);
    if (!text)
        return error_no_memory();

    free(input->storage);
    input->storage = text;
    input->code = reader_of(text, (size_t)(end - text));
    return left ? error_set(GPC_ERROR_BUILD, "%s: error: the UTF-16 is malformed", input->name)
                : GPC_OK;
}

/* Editors put a byte-order mark first, `sizeof` counts a NUL and DOS ends a file with Ctrl-Z. */
static struct reader trim_text(struct reader text)
{
    while (reader_starts_with(text, BYTE_ORDER_MARK))
        read_bytes(&text, strlen(BYTE_ORDER_MARK));
    while (text.size && (text.data[text.size - 1] == '\0' || text.data[text.size - 1] == '\x1a'))
        text.size--;
    return text;
}

static bool looks_like_cxx(struct reader text)
{
    bool is_cxx = false, after_kernel = false;
    for (struct reader token; (token = token_next(&text)).size;) {
        if (reader_equals(token, "__kernel") || (after_kernel && reader_equals(token, "void")))
            return false;
        after_kernel = reader_equals(token, "kernel");
        is_cxx |= reader_equals(token, "__global__") || reader_equals(token, "__device__");
    }
    return is_cxx;
}

static enum input_kind choose_language(const struct input *input)
{
    if (input->desc->language != GPC_LANGUAGE_DETECT)
        return input->desc->language == GPC_LANGUAGE_CXX ? INPUT_CXX : INPUT_OPENCL_C;
    const char *extension = strrchr(input->name, '.');
    if (extension && strcasecmp(extension, ".cl") == 0)
        return INPUT_OPENCL_C;
    if (extension && (strcasecmp(extension, ".cu") == 0 || strcasecmp(extension, ".hip") == 0))
        return INPUT_CXX;
    return looks_like_cxx(input->code) ? INPUT_CXX : INPUT_OPENCL_C;
}

static gpc_status classify(struct input *input)
{
    input->kind = bundle_detect(input->code) ? INPUT_BUNDLE : INPUT_BINARY;
    if (input->kind == INPUT_BUNDLE || format_is_binary(input->code))
        return GPC_OK;
    if (reader_starts_with(input->code, "\xff\xfe") || reader_starts_with(input->code, "\xfe\xff"))
        TRY(convert_utf16(input));
    struct reader text = trim_text(input->code);
    if (memchr(text.data, '\0', text.size))
        return GPC_OK;

    input->code = text;
    if (ptx_detect(text))
        return GPC_OK;
    if (text.size > SOURCE_SIZE_LIMIT)
        return error_set(GPC_ERROR_LIMIT, "the source has %zu bytes, and the limit is %zu",
                         text.size, SOURCE_SIZE_LIMIT);
    input->kind = choose_language(input);
    return GPC_OK;
}

static gpc_status prepare_source(const gpc_module_desc *desc, struct input *input)
{
    if (desc->constant_count)
        return error_set(GPC_ERROR_INVALID_ARGUMENT,
                         "specialisation constants are for SPIR-V; give source -D options");
    if (desc->name_expression_count && input->kind != INPUT_CXX)
        return error_set(GPC_ERROR_INVALID_ARGUMENT,
                         "name expressions are for C++, and the source is OpenCL C");
    input->headers = calloc(desc->header_count + 1, sizeof *input->headers);
    if (!input->headers)
        return error_no_memory();
    for (size_t i = 0; i < desc->header_count; i++) {
        const gpc_header *header = &desc->headers[i];
        struct reader text = trim_text(reader_of(header->text, strlen(header->text)));
        input->headers[i] = (struct source_file){header->name, text.data, text.size};
    }
    return words_split(&input->options, desc->options ? desc->options : "");
}

gpc_status input_open(const gpc_module_desc *desc, struct input *input)
{
    *input = (struct input){
        .desc = desc,
        .name = desc->path && *desc->path ? desc->path : "source",
        .relocatable = desc->flags & GPC_MODULE_RELOCATABLE,
    };
    TRY(check_desc(desc));
    TRY(find_code(desc, input));
    TRY(classify(input));
    return input_is_source(input) ? prepare_source(desc, input) : GPC_OK;
}

void input_close(struct input *input)
{
    words_clear(&input->options);
    free(input->headers);
    free(input->storage);
    *input = (struct input){0};
}
