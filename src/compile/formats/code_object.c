/* AMD code objects of version 3 and later, whose metadata LLVM's "User Guide for AMDGPU Backend"
 * describes. HIP cannot be asked for a kernel's parameters, so they come from here. */
#include "compile/formats/formats.h"

#include "base/error.h"
#include "compile/formats/elf_file.h"
#include "compile/formats/msgpack.h"

#include <stdio.h>
#include <string.h>

enum {
    NOTE_AMDGPU_METADATA = 32
};

static struct msgpack find_metadata(const struct elf_file *elf)
{
    struct reader found = reader_of("", 0);
    for (uint64_t i = 0; i < elf->section_count && !found.size; i++) {
        struct elf_section notes = elf_section(elf, i);
        while (notes.header.sh_type == SHT_NOTE && notes.bytes.size && !found.size) {
            Elf64_Nhdr note;
            read_into(&notes.bytes, &note, sizeof note);
            struct reader owner = read_bytes(&notes.bytes, align_up(note.n_namesz, 4));
            struct reader body = read_bytes(&notes.bytes, align_up(note.n_descsz, 4));
            if (note.n_type == NOTE_AMDGPU_METADATA && reader_starts_with(owner, "AMDGPU"))
                found = body;
        }
    }
    return msgpack_next(&found);
}

static gpc_status copy_text(struct msgpack value, char **copy)
{
    if (!value.text.size)
        return GPC_OK;
    *copy = copy_bytes(value.text.data, value.text.size);
    return *copy ? GPC_OK : error_no_memory();
}

static gpc_status read_param(const struct msgpack *argument, struct signature *signature)
{
    struct reader kind = msgpack_find(argument, ".value_kind").text;
    if (reader_starts_with(kind, "hidden_"))
        return GPC_OK;
    struct param *param;
    TRY(signature_add_param(signature,
                            reader_equals(kind, "global_buffer") ? PARAM_POINTER : PARAM_UNKNOWN,
                            (uint32_t)msgpack_find(argument, ".size").number, &param));
    param->read_only = msgpack_find(argument, ".is_const").number;
    TRY(copy_text(msgpack_find(argument, ".name"), &param->name));
    return copy_text(msgpack_find(argument, ".type_name"), &param->type);
}

static gpc_status read_kernel(const struct msgpack *kernel, struct program *program)
{
    /* The kernels that run constructors and destructors are the runtime's. */
    struct reader kind = msgpack_find(kernel, ".kind").text;
    if (kind.size && !reader_equals(kind, "normal"))
        return GPC_OK;

    struct signature *signature;
    TRY(program_add_kernel(program, msgpack_find(kernel, ".name").text, &signature));
    signature->flags = SIGNATURE_HAS_PARAMS;
    struct reader group = msgpack_find(kernel, ".reqd_workgroup_size").items;
    for (size_t i = 0; i < 3; i++)
        signature->required_group[i] = (uint32_t)msgpack_next(&group).number;
    for (struct reader arguments = msgpack_find(kernel, ".args").items; arguments.size;) {
        struct msgpack argument = msgpack_next(&arguments);
        TRY(read_param(&argument, signature));
    }
    return GPC_OK;
}

gpc_status code_object_inspect(struct reader code, struct program *program)
{
    struct elf_file elf;
    TRY(elf_open(code, &elf));
    struct msgpack metadata = find_metadata(&elf);
    if (metadata.type != MSGPACK_MAP)
        return error_set(GPC_ERROR_INVALID_BINARY,
                         "the code object has no metadata: it is damaged, or older than version 3");
    if (elf.header.e_type == ET_REL)
        return error_set(GPC_ERROR_INVALID_BINARY,
                         "the code object is an object file: link it with ld.lld -shared");

    /* As in "amdgcn-amd-amdhsa--gfx90a:xnack-". */
    struct reader target = msgpack_find(&metadata, "amdhsa.target").text;
    const char *id = memmem(target.data, target.size, "gfx", 3);
    if (id)
        snprintf(program->architecture, sizeof program->architecture, "%.*s",
                 (int)min_u64((size_t)(target.data + target.size - id), 63), id);

    for (struct reader kernels = msgpack_find(&metadata, "amdhsa.kernels").items; kernels.size;) {
        struct msgpack kernel = msgpack_next(&kernels);
        TRY(read_kernel(&kernel, program));
    }
    return GPC_OK;
}
