#include "compile/bundle.h"

#include "base/error.h"
#include "base/portable.h"

#include <stdlib.h>
#include <string.h>

_Static_assert(BINARY_CUBIN == 0 && BINARY_PTX == 1 && BINARY_FATBIN == 2 &&
                   BINARY_CODE_OBJECT == 3 && BINARY_SPIRV == 4 && BINARY_OPENCL_C == 5 &&
                   BINARY_NATIVE == 6 && BINARY_HOST == 7,
               "bundles store these values");
_Static_assert(SIGNATURE_PORTABLE == 1 && SIGNATURE_GUARDED == 2 && SIGNATURE_EARLY_START == 4 &&
                   SIGNATURE_HAS_PARAMS == 8 && SIGNATURE_IMAGE_VIEWS == 64,
               "bundles store these values");
_Static_assert(sizeof(struct portable_launch) == 104 &&
                   offsetof(struct portable_launch, first_id) == 8 &&
                   offsetof(struct portable_image, filtered_to_edge) == 56 &&
                   PORTABLE_LOCAL_ALIGNMENT == 128,
               "the kernels in bundles were built against these");

_Static_assert(SCALAR_BOOL == 1 && SCALAR_ULONG == 9 && SCALAR_DOUBLE == 12,
               "bundles store these values");

/* Each starts a section that older bundles lack, and gives the version of its layout. */
#define TYPES_TAG "types 1"
#define DECLARATIONS_TAG "declarations 1"

/* The high bit and the line ends do not survive a copy in text mode. */
const struct envelope bundle_envelope = {"bundle", "\x89GPC\r\n\x1a\n", 1};

bool bundle_detect(struct reader code)
{
    return reader_starts_with(code, "\x89GPC");
}

static void write_signature(struct writer *writer, const struct signature *signature)
{
    write_string(writer, signature->name);
    write_string(writer, signature->symbol);
    write_u32(writer, signature->flags);
    write_bytes(writer, signature->required_group, sizeof signature->required_group);
    write_u32(writer, signature->param_count);
    for (uint32_t i = 0; i < signature->param_count; i++) {
        const struct param *param = &signature->params[i];
        write_u32(writer, param->kind);
        write_u32(writer, param->size);
        write_u32(writer, param->read_only);
        write_string(writer, param->name);
        write_string(writer, param->type);
    }
}

static void write_types(struct writer *writer, const struct binary *binary)
{
    write_string(writer, TYPES_TAG);
    for (uint32_t i = 0; i < binary->signature_count; i++) {
        for (uint32_t j = 0; j < binary->signatures[i].param_count; j++) {
            const struct param *param = &binary->signatures[i].params[j];
            write_u32(writer, param->data.scalar);
            write_u32(writer, param->data.lanes);
            write_u32(writer, param->data.size);
            write_u32(writer, param->data.alignment);
            write_u32(writer, param->is_cxx_pointer);
            write_u32(writer, param->is_cxx_const);
        }
    }
}

static void write_stack_sizes(struct writer *writer, const struct binary *binary)
{
    write_u64(writer, binary->stack_size);
    for (uint32_t i = 0; i < binary->signature_count; i++)
        write_u64(writer, binary->signatures[i].stack_size);
}

static void write_declarations(struct writer *writer, const struct binary *binary)
{
    write_string(writer, DECLARATIONS_TAG);
    write_u64(writer, binary->variable_size);
    for (uint32_t i = 0; i < binary->signature_count; i++) {
        write_string(writer, binary->signatures[i].attributes);
        for (uint32_t j = 0; j < binary->signatures[i].param_count; j++)
            write_u32(writer, binary->signatures[i].params[j].qualifiers);
    }
}

void program_write(struct writer *writer, const struct program *program)
{
    const struct binary *binary = &program->binary;
    write_u32(writer, binary->format);
    write_u32(writer, binary->relocatable);
    write_u32(writer, program->flags);
    write_string(writer, program->architecture);
    write_string(writer, program->compiler);
    write_string(writer, program->options);
    write_u32(writer, program->alias_count);
    for (uint32_t i = 0; i < program->alias_count; i++) {
        write_string(writer, program->aliases[i].name);
        write_string(writer, program->aliases[i].symbol);
    }
    write_u32(writer, binary->signature_count);
    for (uint32_t i = 0; i < binary->signature_count; i++)
        write_signature(writer, &binary->signatures[i]);
    write_blob(writer, binary->code, binary->size);
    write_types(writer, binary);
    if (binary->format == BINARY_HOST)
        write_stack_sizes(writer, binary);
    write_declarations(writer, binary);
}

static char *read_name(struct reader *reader)
{
    char *name = read_string(reader);
    if (!name)
        reader->failed = true;
    return name;
}

static uint32_t read_at_most(struct reader *reader, uint32_t limit)
{
    uint32_t value = read_u32(reader);
    if (value <= limit)
        return value;
    reader->failed = true;
    return 0;
}

static void read_signature(struct reader *reader, struct signature *signature)
{
    signature->name = read_name(reader);
    signature->symbol = read_name(reader);
    signature->flags = read_u32(reader);
    read_into(reader, signature->required_group, sizeof signature->required_group);
    signature->params = read_array(reader, sizeof(struct param), &signature->param_count);
    for (uint32_t i = 0; i < signature->param_count; i++) {
        struct param *param = &signature->params[i];
        param->kind = read_at_most(reader, PARAM_SAMPLER);
        param->size = read_u32(reader);
        param->read_only = read_at_most(reader, true);
        param->name = read_string(reader);
        param->type = read_string(reader);
    }
}

/* Moves past the tag of a section, if that section comes next. */
static bool enter_section(struct reader *reader, const char *tag)
{
    struct reader ahead = *reader;
    if (!reader_equals(read_blob(&ahead), tag))
        return false;
    *reader = ahead;
    return true;
}

static void read_types(struct reader *reader, struct binary *binary)
{
    for (uint32_t i = 0; i < binary->signature_count; i++) {
        for (uint32_t j = 0; j < binary->signatures[i].param_count; j++) {
            struct param *param = &binary->signatures[i].params[j];
            param->data.scalar = read_at_most(reader, SCALAR_DOUBLE);
            param->data.lanes = read_at_most(reader, 16);
            param->data.size = read_u32(reader);
            param->data.alignment = read_u32(reader);
            param->is_cxx_pointer = read_at_most(reader, true);
            param->is_cxx_const = read_at_most(reader, true);
            if (param->data.alignment && !is_power_of_two(param->data.alignment))
                reader->failed = true;
        }
    }
}

static void read_stack_sizes(struct reader *reader, struct binary *binary)
{
    binary->stack_size = read_u64(reader);
    for (uint32_t i = 0; i < binary->signature_count; i++)
        binary->signatures[i].stack_size = read_u64(reader);
}

static void read_declarations(struct reader *reader, struct binary *binary)
{
    binary->variable_size = read_u64(reader);
    for (uint32_t i = 0; i < binary->signature_count; i++) {
        binary->signatures[i].attributes = read_string(reader);
        for (uint32_t j = 0; j < binary->signatures[i].param_count; j++)
            binary->signatures[i].params[j].qualifiers = read_u32(reader);
    }
}

gpc_status program_read(struct reader *reader, struct program *program)
{
    struct binary *binary = &program->binary;
    enum binary_format format = read_at_most(reader, BINARY_HOST);
    binary->relocatable = read_at_most(reader, true);
    program->flags = read_u32(reader);
    struct reader architecture = read_blob(reader);
    memcpy(program->architecture, architecture.data,
           min_u64(architecture.size, sizeof program->architecture - 1));
    program->compiler = read_string(reader);
    program->options = read_string(reader);

    program->aliases = read_array(reader, sizeof(struct alias), &program->alias_count);
    for (uint32_t i = 0; i < program->alias_count; i++) {
        program->aliases[i].name = read_name(reader);
        program->aliases[i].symbol = read_name(reader);
    }
    binary->signatures = read_array(reader, sizeof(struct signature), &binary->signature_count);
    for (uint32_t i = 0; i < binary->signature_count; i++)
        read_signature(reader, &binary->signatures[i]);

    struct reader code = read_blob(reader);
    if (enter_section(reader, TYPES_TAG))
        read_types(reader, binary);
    if (format == BINARY_HOST)
        read_stack_sizes(reader, binary);
    if (enter_section(reader, DECLARATIONS_TAG))
        read_declarations(reader, binary);
    if (reader->out_of_memory)
        return error_no_memory();
    if (reader->failed)
        return error_set(GPC_ERROR_INVALID_BINARY, "the description of a binary is malformed");
    return program_set_code(program, format, code);
}

gpc_status bundle_write(const struct program *programs, uint32_t count, struct writer *file)
{
    envelope_begin(file, &bundle_envelope);
    write_u32(file, count);
    for (uint32_t i = 0; i < count; i++) {
        struct writer record = {0};
        program_write(&record, &programs[i]);
        write_blob(file, record.data, record.size);
        file->failed |= record.failed;
        free(record.data);
    }
    return envelope_end(file);
}

gpc_status bundle_read(struct reader file, struct program_list *list)
{
    struct reader payload;
    TRY(envelope_open(file, &bundle_envelope, &payload));
    for (uint32_t left = read_u32(&payload); left && !payload.failed; left--) {
        struct reader record = read_blob(&payload), format = record;
        if (read_u32(&format) > BINARY_HOST)
            continue;
        struct program *program;
        TRY(program_list_add(list, &program));
        TRY(program_read(&record, program));
    }
    return payload.failed ? error_set(GPC_ERROR_INVALID_BINARY, "the bundle is malformed") : GPC_OK;
}
