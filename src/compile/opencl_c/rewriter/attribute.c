/* Attributes and pragmas. */
#include "compile/opencl_c/rewriter/expression.h"

enum {
    LARGEST_ALIGNMENT = 1 << 16
};

static uint32_t parse_count(struct parser *parser, uint32_t least, uint32_t most)
{
    const struct expression *count = parse_integer_constant(parser);
    if (count->value.integer < least || count->value.integer > most)
        FAIL(count->at, "expected a value from %u to %u", least, most);
    return (uint32_t)count->value.integer;
}

static unsigned parse_power_of_two(struct parser *parser)
{
    const struct token *at = parser->next;
    unsigned value = parse_count(parser, 1, LARGEST_ALIGNMENT);
    if (value & (value - 1))
        FAIL(at, "the alignment %u is not a power of two", value);
    return value;
}

static void parse_alignment(struct parser *parser, struct attributes *attributes)
{
    unsigned alignment = 16; /* what clang gives when none is asked for */
    if (parser_accept(parser, "(")) {
        alignment = starts_declaration(parser->next) ? type_alignment(parse_type_name(parser))
                                                     : parse_power_of_two(parser);
        parser_expect(parser, ")");
    }
    attributes->alignment = (unsigned)max_u64(attributes->alignment, alignment);
}

static void parse_counts(struct parser *parser, uint32_t *counts, size_t number)
{
    for (size_t i = 0; i < number; i++) {
        parser_expect(parser, i ? "," : "(");
        counts[i] = parse_count(parser, 1, INT32_MAX);
    }
    parser_expect(parser, ")");
}

static const char *parse_unroll_count(struct parser *parser)
{
    uint32_t count = parse_count(parser, 0, INT32_MAX);
    return FORMAT("unroll %u", count ? count : 1);
}

/* A device has one size of sub-group, which only the next compiler knows. */
static void require_sub_group_size(struct parser *parser, const struct token *at)
{
    uint32_t size;
    parse_counts(parser, &size, 1);
    text_append(&parser->variables,
                text_at(parser->unit, at,
                        FORMAT("static_assert(__cl::__sub_group_width == %u, \"the device has no "
                               "sub-groups of %u\"); ",
                               size, size)));
}

static const char *parse_hinted_type(struct parser *parser)
{
    parser_expect(parser, "(");
    const struct token *first = parser->next;
    parse_type_name(parser);
    const char *spelling = spell_tokens(parser, first, parser->next, NULL);
    parser_expect(parser, ")");
    return spelling;
}

static bool is_listed(const char *list, const char *name)
{
    size_t length = strlen(name);
    for (const char *found = list; length && (found = strstr(found + 1, name));)
        if (found[-1] == ' ' && found[length] == ' ')
            return true;
    return false;
}

static void skip_attribute(struct parser *parser, const struct token *at, const char *name)
{
    static const char hints[] = " endian nosvm unused used const "
                                "pure noreturn nothrow convergent deprecated fallthrough may_alias "
                                "warn_unused_result nonnull visibility hot cold flatten ";
    static const char meaningful[] = " mode vector_size address_space alias cleanup weak "
                                     "transparent_union ";
    if (is_listed(meaningful, name))
        FAIL(at, "the attribute '%s' is not supported", name);
    if (!is_listed(hints, name))
        WARN(at, "the attribute '%s' is ignored", name);
    if (token_is(parser->next, "("))
        parser->next = parser_after_brackets(parser, parser->next);
}

static void parse_attribute(struct parser *parser, struct attributes *attributes)
{
    const struct token *at = parser->next++;
    const char *name = at->word->text;
    size_t length = at->word->length;
    if (length > 4 && strncmp(name, "__", 2) == 0 && strcmp(name + length - 2, "__") == 0)
        name = FORMAT("%.*s", (int)length - 4, name + 2);

    if (strcmp(name, "aligned") == 0) {
        parse_alignment(parser, attributes);
    } else if (strcmp(name, "reqd_work_group_size") == 0) {
        parse_counts(parser, attributes->required_group, 3);
    } else if (strcmp(name, "work_group_size_hint") == 0) {
        parse_counts(parser, attributes->hinted_group, 3);
    } else if (strcmp(name, "vec_type_hint") == 0) {
        attributes->hinted_type = parse_hinted_type(parser);
    } else if (strcmp(name, "intel_reqd_sub_group_size") == 0) {
        require_sub_group_size(parser, at);
    } else if (strcmp(name, "ext_vector_type") == 0) {
        parse_counts(parser, &attributes->vector_length, 1);
    } else if (strcmp(name, "opencl_unroll_hint") == 0) {
        attributes->unroll = "unroll";
        if (parser_accept(parser, "(")) {
            attributes->unroll = parse_unroll_count(parser);
            parser_expect(parser, ")");
        }
    } else if (strcmp(name, "packed") == 0) {
        attributes->packed = true;
    } else if (strcmp(name, "overloadable") == 0) {
        attributes->overloadable = true;
    } else if (strcmp(name, "noinline") == 0) {
        attributes->never_inline = true;
    } else if (strcmp(name, "always_inline") == 0) {
        attributes->always_inline = true;
    } else {
        skip_attribute(parser, at, name);
    }
}

void parse_attributes(struct parser *parser, struct attributes *attributes)
{
    while (parser->next->word->keyword && parser->next->word->keyword->role == KEYWORD_ATTRIBUTE) {
        if (token_is(parser->next++, "_Alignas")) {
            parse_alignment(parser, attributes);
            continue;
        }
        parser_expect(parser, "(");
        parser_expect(parser, "(");
        do {
            if (parser->next->kind == TOKEN_IDENTIFIER)
                parse_attribute(parser, attributes);
        } while (parser_accept(parser, ","));
        parser_expect(parser, ")");
        parser_expect(parser, ")");
    }
}

void attributes_merge(struct attributes *into, const struct attributes *from)
{
    if (from->required_group[0])
        memcpy(into->required_group, from->required_group, sizeof(into->required_group));
    if (from->hinted_group[0])
        memcpy(into->hinted_group, from->hinted_group, sizeof(into->hinted_group));
    if (from->hinted_type)
        into->hinted_type = from->hinted_type;
    into->alignment = (unsigned)max_u64(into->alignment, from->alignment);
    into->never_inline |= from->never_inline;
    into->always_inline |= from->always_inline;
}

static void parse_pack(struct parser *parser)
{
    parser_expect(parser, "(");
    if (parser_accept(parser, "pop")) {
        if (parser->outer_packings.count)
            parser->packing = parser->outer_packings.data[--parser->outer_packings.count];
    } else if (parser_accept(parser, "push")) {
        APPEND(parser->unit, &parser->outer_packings) = parser->packing;
        if (parser_accept(parser, ","))
            parser->packing = parse_power_of_two(parser);
    } else {
        parser->packing = token_is(parser->next, ")") ? 0 : parse_power_of_two(parser);
    }
    parser_expect(parser, ")");
}

const char *parse_pragma(struct parser *parser)
{
    const char *unroll = NULL;
    if (parser_accept(parser, "#pack"))
        parse_pack(parser);
    else if (token_is(parser->next++, "#nounroll"))
        unroll = "unroll 1";
    else
        unroll = parser->next->kind == TOKEN_NEWLINE ? "unroll" : parse_unroll_count(parser);
    while (parser->next->kind != TOKEN_NEWLINE && parser->next->kind != TOKEN_END)
        parser->next++;
    parser->next += parser->next->kind == TOKEN_NEWLINE;
    return unroll;
}
