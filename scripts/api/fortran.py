"""Writes the Fortran module from the description, into the gaps of its hand-written template.

Each function gets a procedure that converts its arguments around the C call. Even a handle is
converted: it is a type of its own, so that the compiler can tell a queue from a device, and not
every compiler passes such a type by value as it passes a pointer.
"""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field
from string import Template

from .description import Entry

NUMBERS = {
    "char": "character(kind=c_char)",
    "float": "real(c_float)",
    "double": "real(c_double)",
    "size_t": "integer(c_size_t)",
    **{f"{u}int{n}_t": f"integer(c_int{n}_t)" for u in ("", "u") for n in (8, 16, 32, 64)},
}
# What the template converts, by the C type that is pointed to: the declaration of the Fortran
# argument, its shape, and the function that gives C's form of it.
CONVERTED = {
    "char": ("character(*)", "", "c_text"),
    "gpc_wait_list": ("type(gpc_event)", "(:)", "c_events"),
    "gpc_arg_list": ("type(gpc_arg)", "(:)", "c_args"),
    "gpc_array": ("type(gpc_array)", "", "c_array"),
}
# The template has friendlier types of these names, so C's are private and have another.
REPLACED = {"gpc_arg", "gpc_array"}


def indented(lines: list[str]) -> list[str]:
    return [f"  {line}" for line in lines]


def continued(line: str) -> str:
    indent = " " * (len(line) - len(line.lstrip()) + 4)
    return " &\n".join(textwrap.wrap(line, 98, subsequent_indent=indent, break_long_words=False))


def constant_name(name: str, taken: set[str]) -> str:
    """Fortran ignores case, so GPC_EVENT_COMPLETE would be the function gpc_event_complete."""
    return f"{name}_VALUE" if name.lower() in taken else name


@dataclass
class Wrapper:
    """The parts of a procedure that converts its arguments."""

    names: list[str] = field(default_factory=list)
    declarations: list[str] = field(default_factory=list)
    locals: list[str] = field(default_factory=list)
    statements: list[str] = field(default_factory=list)

    def convert(self, name: str, base: str, *, is_optional: bool) -> str:
        """Declares an argument, and gives the expression for the C pointer to it."""
        declared, shape, function = CONVERTED[base]
        optional = ", optional" * is_optional
        self.names.append(name)
        self.declarations.append(f"{declared}, intent(in), target{optional} :: {name}{shape}")
        self.locals.append(f"type(converted), target :: {name}_")
        return f"{function}({name}_, {name})"


class Module:
    def __init__(self, api: Entry) -> None:
        self.entries = [entry for header in api["headers"] for entry in header["declarations"]]
        self.named = {entry["name"]: entry for entry in self.entries if "name" in entry}

    def of_kind(self, *kinds: str) -> list[Entry]:
        return [entry for entry in self.entries if entry["kind"] in kinds]

    def kind_of(self, c_type: Entry) -> str:
        return str(self.named.get(c_type["base"], {}).get("kind", ""))

    def type_of(self, c_type: Entry, followed: int = 0) -> str:
        """The Fortran type of what is reached by following so many of the C type's pointers."""
        kind, pointers = self.kind_of(c_type), c_type["pointers"] - followed
        if kind == "callback" or c_type["base"] == "function":
            return "type(c_funptr)"
        if pointers > (1 if kind == "handle" else 0):
            return "type(c_ptr)"
        if kind == "integer":
            return self.type_of(self.named[c_type["base"]]["type"])
        return f"type({c_type['base']})" if kind else NUMBERS[c_type["base"]]

    def by_value(self, c_type: Entry) -> str:
        """The Fortran type in which C takes or returns a value."""
        return "type(c_ptr)" if self.kind_of(c_type) == "handle" else self.type_of(c_type)

    def constants(self) -> Iterator[str]:
        for entry in self.of_kind("integer", "flags", "constant"):
            declared = self.type_of(entry["type"]) if "type" in entry else NUMBERS["int32_t"]
            bits = 64 if "64" in declared else 32
            for constant in entry.get("constants", [entry]):
                value = constant["value"] - (constant["value"] >= 2 ** (bits - 1)) * 2**bits
                name = constant_name(constant["name"], set(self.named))
                yield f"{declared}, parameter :: {name} = {value}"

    def component(self, struct: Entry, member: Entry) -> str:
        declared = self.type_of(member["type"])
        inner = declared[declared.index("(") + 1 : -1]
        zeros = {"c_ptr": "c_null_ptr", "c_funptr": "c_null_funptr", "kind=c_char": "c_null_char"}
        default = f"{inner}()" if inner in self.named else zeros.get(inner, "0")
        if member["name"] == "struct_size":
            default = struct["size"]
        shape = f"({member['type']['length']})" if "length" in member["type"] else ""
        return f"{declared} :: {member['name']}{shape} = {default}"

    def types(self) -> Iterator[str]:
        for entry in self.of_kind("handle"):
            yield f"type, bind(c) :: {entry['name']}"
            yield from ["  type(c_ptr) :: handle = c_null_ptr", "end type"]
        # A struct that holds another by value comes after it.
        for entry in sorted(self.of_kind("struct", "union"), key=self.holds_struct):
            name = entry["name"]
            yield f"type, bind(c){', private :: c_' if name in REPLACED else ' :: '}{name}"
            fields = entry["fields"][:1] if entry["kind"] == "union" else entry["fields"]
            yield from indented([self.component(entry, member) for member in fields])
            yield "end type"

    def holds_struct(self, struct: Entry) -> bool:
        types = [member["type"] for member in struct["fields"]]
        return any(self.kind_of(t) == "struct" and not t["pointers"] for t in types)

    def dummy(self, function: Entry, parameter: Entry) -> str:
        """Declares an argument as C takes it."""
        name, c_type, passed = parameter["name"], parameter["type"], parameter["passed"]
        may_be_null = passed == "in" or name == "done" or f"`{name}` may be NULL" in function["doc"]
        optional = ", optional" * may_be_null
        if passed == "callback" and c_type["base"] != "function":
            return f"procedure({c_type['base']}), bind(c){optional} :: {name}"
        if passed in ("value", "address", "callback", "text"):
            return f"{self.by_value(c_type)}, value :: {name}"
        intent = {"in_array": "in", "out_array": "inout"}.get(passed, passed)
        shape = "(*)" if passed.endswith("_array") else ""
        return f"{self.type_of(c_type, 1)}, intent({intent}){optional} :: {name}{shape}"

    def procedure(self, entry: Entry, name: str, binding: str, dummies: list[str]) -> list[str]:
        names = ", ".join(parameter["name"] for parameter in entry["parameters"])
        is_void = entry["result"]["c"] == "void"
        word = "subroutine" if is_void else "function"
        result = [] if is_void else [f"{self.by_value(entry['result'])} :: {name}"]
        body = indented(["import", *dummies, *result])
        return [f"{word} {name}({names}) {binding}", *body, f"end {word}"]

    def callback(self, entry: Entry) -> list[str]:
        dummies = [self.dummy(entry, parameter) for parameter in entry["parameters"]]
        return self.procedure(entry, entry["name"], "bind(c)", dummies)

    def is_converted(self, parameter: Entry) -> bool:
        return parameter["passed"] in ("text", "in") and parameter["type"]["base"] in CONVERTED

    def lifted_fields(self, parameter: Entry) -> Iterator[tuple[str, str]]:
        """The fields of a descriptor that also become arguments, with the type of each."""
        if parameter["name"] != "desc":
            return
        for member in self.named[parameter["type"]["base"]]["fields"]:
            if member["name"] == "code":
                yield "code", "char"
            elif member["type"]["pointers"] == 1 and member["type"]["base"] in CONVERTED:
                yield member["name"], member["type"]["base"]

    def wrapper(self, entry: Entry) -> list[str]:
        parts, c_dummies, actuals, lifted = Wrapper(), [], [], []
        for parameter in entry["parameters"]:
            name, base = parameter["name"], parameter["type"]["base"]
            if self.is_converted(parameter):
                c_dummies.append(f"type(c_ptr), value :: {name}")
                actuals.append(parts.convert(name, base, is_optional=base != "char"))
                continue
            c_dummies.append(self.dummy(entry, parameter))
            parts.names.append(name)
            if parameter["passed"] == "value" and self.kind_of(parameter["type"]) == "handle":
                parts.declarations.append(f"type({base}), intent(in) :: {name}")
                name += "%handle"
            else:
                parts.declarations.append(c_dummies[-1])
            if fields := list(self.lifted_fields(parameter)):
                lifted, name = fields, "desc_"
                parts.locals.append(f"type({base}) :: desc_")
                parts.statements.append("if (present(desc)) desc_ = desc")
            actuals.append(name)
        for name, base in lifted:
            pointer = parts.convert(name, base, is_optional=True)
            parts.statements.append(f"if (present({name})) desc_%{name} = {pointer}")

        name, call = entry["name"], f"in_c({', '.join(actuals)})"
        word = "subroutine" if entry["result"]["c"] == "void" else "function"
        if word == "subroutine":
            parts.statements.append(f"call {call}")
        elif entry["result"]["base"] == "char":
            parts.declarations.append(f"character(:), allocatable :: {name}")
            parts.statements.append(f"{name} = gpc_string({call})")
        else:
            parts.declarations.append(f"{self.type_of(entry['result'])} :: {name}")
            part = "%handle" * (self.kind_of(entry["result"]) == "handle")
            parts.statements.append(f"{name}{part} = {call}")
        in_c = self.procedure(entry, "in_c", f'bind(c, name="{name}")', c_dummies)
        interface = ["interface", *indented(in_c), "end interface"]
        body = [*parts.declarations, *parts.locals, *interface, *parts.statements]
        return [
            f"recursive {word} {name}({', '.join(parts.names)})",
            *indented(body),
            f"end {word}",
        ]


def write(api: Entry, template: str) -> str:
    module = Module(api)

    def block(procedures: Iterator[list[str]]) -> list[str]:
        return [line for lines in procedures for line in ["", *lines]][1:]

    gaps = {
        "constants": list(module.constants()),
        "types": list(module.types()),
        "callbacks": indented(block(map(module.callback, module.of_kind("callback")))),
        "wrappers": block(map(module.wrapper, module.of_kind("function"))),
    }
    filled = {name: "\n".join(map(continued, indented(lines))) for name, lines in gaps.items()}
    return Template(template).substitute(filled)
