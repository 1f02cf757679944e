"""Prints the recorder's wrappers, or the preloaded library's entry points: generate.py wrappers|entries.

PYTHONPATH must hold ../mpi."""
import re
import sys
from dataclasses import dataclass
from pathlib import Path

from function_table import Function, Parameter, read_functions, significant_lines

HERE = Path(__file__).parent
KEPT_ARGUMENTS = set(re.findall(r"(\w+)[,;]", (HERE / "call.h").read_text().split("} rh_call;")[0]))


@dataclass(frozen=True)
class Hook:
    name: str = "unrecorded"
    variant: str = ""
    before: str = ""


def read_hooks() -> dict[str, Hook]:
    hooks = {}
    for line in significant_lines(HERE / "hooks.txt"):
        match = re.fullmatch(r"(\w+)(?:\((\w+)\))?(?: after (\w+))? : (.*)", line)
        assert match, line
        name, variant, before, families = match.groups("")
        hooks.update({family: Hook(name, variant, before) for family in families.split()})
    return hooks


def initializer(parameter: Parameter) -> str:
    if parameter.kind == "counts":
        width = "large" if "MPI_Count" in parameter.c_type else "plain"
        return f".{parameter.name}.{width} = {parameter.name}"
    return f".{parameter.name} = {parameter.name}"


def wrapper(index: int, function: Function, hook: Hook) -> str:
    kept = [each for each in function.parameters if each.name in KEPT_ARGUMENTS and hook != Hook()]
    fields = [f'.function = "MPI_{function.name}"', *map(initializer, kept)]
    if function.is_persistent:
        fields.append(".is_persistent = true")
    real = f"((__typeof__(&wrap_{function.name}))real[{index}])"
    call_real = f"{real}({', '.join(each.name for each in function.parameters)})"
    lines = [
        f"static int wrap_{function.name}({function.declared_parameters()}) {{",
        f"    if (!{'rh_call_begin_init' if hook.name == 'init' else 'rh_call_begin'}())",
        f"        return {call_real};",
        f"    rh_call call = {{{', '.join(fields)}}};",
        *(f"    {each.name} = rh_keep_{each.kind}(&call);" for each in kept if each.kind in ("status", "statuses")),
        *([f"    rh_before_{hook.before}(&call);"] if hook.before else []),
        f"    int code = {call_real};",
        f"    rh_call_end(&call, code == MPI_SUCCESS ? rh_saw_{hook.name} : rh_saw_unrecorded, {hook.variant or 0});",
        "    return code;",
        "}",
    ]
    return "\n".join(lines)


def guarded(function: Function, code: str) -> str:
    return f"#if MPI_VERSION >= {function.first_version}\n{code}\n#endif"


def wrappers(functions: list[Function]) -> list[str]:
    hooks = read_hooks()
    assert set(hooks) <= {function.family for function in functions}
    numbered = list(enumerate(functions))
    return [
        '#include "record/call.h"\n#include "record/preload.h"\n#include <string.h>',
        f"static rh_function real[{len(functions)}];",
        *(guarded(each, wrapper(index, each, hooks.get(each.family, Hook()))) for index, each in numbered),
        "void rh_recorder_wrap(rh_function *functions) {\n    memcpy(real, functions, sizeof real);",
        *(guarded(each, f"    functions[{index}] = (rh_function)wrap_{each.name};") for index, each in numbered),
        "}",
    ]


def entry(index: int, function: Function) -> str:
    names = [each.name for each in function.parameters]
    declared = ", ".join(f"uintptr_t {name}" for name in names) or "void"
    return (
        f"RH_EXPORT int MPI_{function.name}({declared});\n"
        f"int MPI_{function.name}({declared}) {{\n"
        f"    return ((int (*)({declared}))rh_preload_target({index}))({', '.join(names)});\n}}\n"
        f'RH_EXPORT int PMPI_{function.name}({declared}) __attribute__((alias("MPI_{function.name}")));'
    )


def entries(functions: list[Function]) -> list[str]:
    return [
        '#include "record/preload.h"\n#include <stddef.h>\n#include <stdint.h>',
        f"rh_function rh_preload_targets[{len(functions)}];",
        "const char *const rh_preload_names[] = {",
        *(f'    "PMPI_{function.name}",' for function in functions),
        "    NULL};",
        *(entry(index, function) for index, function in enumerate(functions)),
    ]


if __name__ == "__main__":
    print("/* Generated from functions.txt and hooks.txt by generate.py. */")
    recorded = [function for function in read_functions() if "local" not in function.traits]
    print("\n".join({"wrappers": wrappers, "entries": entries}[sys.argv[1]](recorded)))
