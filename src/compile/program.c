#include "compile/program.h"

#include "base/error.h"
#include "compile/formats/mangled_name.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void program_clear(struct program *program)
{
    binary_clear(&program->binary);
    for (uint32_t i = 0; i < program->alias_count; i++) {
        free(program->aliases[i].name);
        free(program->aliases[i].symbol);
    }
    free(program->aliases);
    free(program->compiler);
    free(program->options);
    free(program->log);
    *program = (struct program){0};
}

void program_list_clear(struct program_list *list)
{
    for (uint32_t i = 0; i < list->count; i++)
        program_clear(&list->items[i]);
    free(list->items);
    *list = (struct program_list){0};
}

gpc_status program_list_add(struct program_list *list, struct program **added)
{
    struct program *items = array_grow(list->items, list->count, sizeof *items);
    if (!items)
        return error_no_memory();
    list->items = items;
    *added = &items[list->count++];
    return GPC_OK;
}

gpc_status program_set_code(struct program *program, enum binary_format format, struct reader code)
{
    char *copy = copy_bytes(code.data, code.size);
    if (!copy)
        return error_no_memory();
    free(program->binary.code);
    program->binary.format = format;
    program->binary.code = copy;
    program->binary.size = code.size;
    return GPC_OK;
}

gpc_status program_add_log(struct program *program, const char *text)
{
    text = text ? text + strspn(text, "\r\n") : "";
    size_t length = strlen(text);
    while (length && strchr(" \r\n", text[length - 1]))
        length--;
    if (!length)
        return GPC_OK;

    struct writer log = {0};
    if (program->log)
        write_format(&log, "%s\n", program->log);
    write_bytes(&log, text, length);
    TRY(writer_finish(&log));
    free(program->log);
    program->log = log.data;
    return GPC_OK;
}

static gpc_status copy_string(const char *string, char **copy)
{
    *copy = string ? strdup(string) : NULL;
    return string && !*copy ? error_no_memory() : GPC_OK;
}

gpc_status program_add_alias(struct program *program, const char *name, const char *symbol)
{
    struct alias *aliases = array_grow(program->aliases, program->alias_count, sizeof *aliases);
    if (!aliases)
        return error_no_memory();
    program->aliases = aliases;
    struct alias *alias = &aliases[program->alias_count++];
    TRY(copy_string(name, &alias->name));
    return copy_string(symbol, &alias->symbol);
}

static gpc_status add_signature(struct binary *binary, struct signature **added)
{
    struct signature *signatures =
        array_grow(binary->signatures, binary->signature_count, sizeof *signatures);
    if (!signatures)
        return error_no_memory();
    binary->signatures = signatures;
    *added = &signatures[binary->signature_count++];
    return GPC_OK;
}

gpc_status program_add_kernel(struct program *program, struct reader symbol,
                              struct signature **added)
{
    if (!symbol.size || !symbol.data[0])
        return error_set(GPC_ERROR_INVALID_BINARY, "the binary is damaged: a kernel has no name");
    TRY(add_signature(&program->binary, added));
    (*added)->name = copy_bytes(symbol.data, symbol.size);
    (*added)->symbol = copy_bytes(symbol.data, symbol.size);
    return (*added)->name && (*added)->symbol ? GPC_OK : error_no_memory();
}

struct signature *program_find_symbol(const struct program *program, const char *symbol)
{
    for (uint32_t i = 0; i < program->binary.signature_count; i++)
        if (strcmp(program->binary.signatures[i].symbol, symbol) == 0)
            return &program->binary.signatures[i];
    return NULL;
}

gpc_status program_merge_names(struct program *program, const struct program *from)
{
    program->flags |= from->flags;
    program->binary.variable_size += from->binary.variable_size;
    for (uint32_t i = 0; i < from->alias_count; i++)
        TRY(program_add_alias(program, from->aliases[i].name, from->aliases[i].symbol));
    for (uint32_t i = 0; i < from->binary.signature_count; i++) {
        const struct signature *signature = &from->binary.signatures[i];
        if (program_find_symbol(program, signature->symbol))
            continue;
        struct signature *copy;
        TRY(add_signature(&program->binary, &copy));
        TRY(signature_copy(signature, copy));
    }
    return GPC_OK;
}

/* "saxpy" from "_Z5saxpyPff". Empty for a symbol that is not mangled, qualified or a template's. */
static struct reader unqualified_name(const char *symbol)
{
    size_t start = strncmp(symbol, "_ZL", 3) == 0 ? 3 : 2; /* an L marks a static function */
    if (strncmp(symbol, "_Z", 2) != 0 || symbol[start] < '1' || symbol[start] > '9')
        return reader_of("", 0);
    char *name;
    size_t length = strtoul(symbol + start, &name, 10);
    return reader_of(name, length < strlen(name) && name[length] != 'I' ? length : 0);
}

static bool is_ambiguous(const struct binary *binary, uint32_t index, struct reader name)
{
    for (uint32_t i = 0; i < binary->signature_count; i++) {
        struct reader other = unqualified_name(binary->signatures[i].symbol);
        bool overload = other.size == name.size && memcmp(other.data, name.data, name.size) == 0;
        if (i != index && (overload || reader_equals(name, binary->signatures[i].name)))
            return true;
    }
    return false;
}

static gpc_status rename_kernel(struct signature *signature, struct reader name)
{
    char *copy = copy_bytes(name.data, name.size);
    if (!copy)
        return error_no_memory();
    free(signature->name);
    signature->name = copy;
    return GPC_OK;
}

gpc_status program_name_kernels(struct program *program)
{
    for (uint32_t i = 0; i < program->alias_count; i++) {
        const struct alias *alias = &program->aliases[i];
        struct signature *signature = program_find_symbol(program, alias->symbol);
        if (signature && strcmp(signature->name, signature->symbol) == 0)
            TRY(rename_kernel(signature, reader_of(alias->name, strlen(alias->name))));
    }
    for (uint32_t i = 0; i < program->binary.signature_count; i++) {
        struct signature *signature = &program->binary.signatures[i];
        struct reader name = unqualified_name(signature->name);
        if (name.size && !is_ambiguous(&program->binary, i, name))
            TRY(rename_kernel(signature, name));
    }
    return GPC_OK;
}

gpc_status signature_add_param(struct signature *signature, enum param_kind kind, uint32_t size,
                               struct param **added)
{
    struct param *params = array_grow(signature->params, signature->param_count, sizeof *params);
    if (!params)
        return error_no_memory();
    signature->params = params;
    *added = &params[signature->param_count++];
    **added = (struct param){.kind = kind, .size = size};
    return GPC_OK;
}

void signature_infer_types(struct signature *signature)
{
    for (uint32_t i = 0; i < signature->param_count; i++) {
        struct param *param = &signature->params[i];
        if (param->type && !data_type_is_known(param->data) && !param->data.lanes)
            param->data = param->kind == PARAM_IMAGE ? data_type_parse_image(param->type)
                                                     : data_type_parse(param->type);
    }
    mangled_name_describe(signature);
    for (uint32_t i = 0; i < signature->param_count; i++) {
        struct param *param = &signature->params[i];
        if (param->kind == PARAM_IMAGE)
            snprintf(param->resolved_type, sizeof param->resolved_type, "%s",
                     data_type_image_name(param->data));
        else
            data_type_name(param->data, param_is_pointer(param) || param->kind == PARAM_LOCAL,
                           param->resolved_type);
    }
}

gpc_status signature_copy(const struct signature *signature, struct signature *copy)
{
    *copy = (struct signature){.flags = signature->flags, .stack_size = signature->stack_size};
    memcpy(copy->required_group, signature->required_group, sizeof copy->required_group);
    TRY(copy_string(signature->name, &copy->name));
    TRY(copy_string(signature->symbol, &copy->symbol));
    TRY(copy_string(signature->attributes, &copy->attributes));
    for (uint32_t i = 0; i < signature->param_count; i++) {
        const struct param *from = &signature->params[i];
        struct param *param;
        TRY(signature_add_param(copy, from->kind, from->size, &param));
        *param = *from;
        param->name = param->type = NULL;
        TRY(copy_string(from->name, &param->name));
        TRY(copy_string(from->type, &param->type));
    }
    return GPC_OK;
}
