"""The modules mpi and mpi_f08."""
import re
from typing import Iterator

from declarations import address_arithmetic, declarations
from fortran_functions import (
    BUFFERS,
    NARROW,
    has_large_counts,
    has_pointer_form,
    parameters_of,
    takes_sections,
    twin_name,
)
from function_table import Function, Parameter

HANDLES = "Comm Datatype Errhandler File Group Info Message Op Request Session Win".split()
ARRAYS = "ints ints_out weights weights_out logicals logicals_out counts displacements datatypes".split()
ARRAYS += "addresses byte_counts".split()
ADDRESS = "integer(MPI_ADDRESS_KIND)"
NUMBER_TYPES = [f"integer({kind})" for kind in (1, 2, 4, 8)] + ["logical", "character"]
NUMBER_TYPES += [f"{name}({kind})" for name in ("real", "complex") for kind in (4, 8)]
# These differ from their twins only in a callback, by which Fortran cannot choose.
CALLED_BY_OWN_NAME = ("Op_create_c", "Register_datarep_c")


def unchecked(name: str) -> list[str]:
    return [f"!GCC$ ATTRIBUTES NO_ARG_CHECK :: {name}", f"type(*), dimension(*) :: {name}"]


def fortran_type(parameter: Parameter, function: Function, is_f08: bool) -> str:
    kind, c_type = parameter.kind, parameter.c_type
    handle = re.search(r"MPI_(\w+)", c_type)
    if "char" in c_type:
        return "character(len=*)"
    if kind.startswith("logical"):
        return "logical"
    if kind.startswith("attribute") or parameter.name == "baseptr" or re.search("MPI_(Aint|Count|Offset)", c_type):
        return "integer" if function.name in NARROW else ADDRESS
    if is_f08 and parameter.name in ("comm", "f08_status"):
        return f"type(MPI_{'Comm' if parameter.name == 'comm' else 'Status'})"
    return f"type(MPI_{handle[1]})" if is_f08 and handle and handle[1] in HANDLES + ["Status"] else "integer"


def declare(parameter: Parameter, function: Function, is_f08: bool, takes_pointer: bool) -> list[str]:
    name, kind = parameter.name, parameter.kind
    is_array = kind in ARRAYS or name.startswith("array_of_") or name in ("argv", "f_status")
    if kind.endswith("_function"):
        return [f"external :: {name}"]
    if (name == "baseptr" and takes_pointer) or (name == "buffer_addr" and is_f08):
        return [f"type(c_ptr) :: {name}"]
    if kind in BUFFERS and is_f08 and takes_sections(function):
        return [f"type(*), dimension(..), asynchronous :: {name}"]
    if kind in BUFFERS or name == "buffer_addr":
        return unchecked(name)
    # An old program may pass a scalar for an array, a part of a status, or an array for a buffer's datatype.
    is_loose = is_array or kind == "datatype" or "_status" in parameter.c_type.lower()
    if is_loose and not is_f08 and "char" not in parameter.c_type:
        return unchecked(name)
    shape = {"ranges": "(3, *)", "array_of_argv": "(1, *)"}.get(name, "(*)" * is_array)
    return [f"{fortran_type(parameter, function, is_f08)} :: {name}{shape}"]


def dummy_arguments(function: Function, is_f08: bool, takes_pointer: bool) -> list[str]:
    return [line for each in parameters_of(function) for line in declare(each, function, is_f08, takes_pointer)]


def subroutine(function: Function, name: str, is_f08: bool, takes_pointer: bool) -> Iterator[str]:
    label = f" bind(C, name='{name}')" * name.endswith("_f08ts")
    yield f"subroutine {name}({', '.join([*(each.name for each in parameters_of(function)), 'ierror'])}){label}"
    yield from ("import", *dummy_arguments(function, is_f08, takes_pointer))
    yield from (f"integer{', optional' * is_f08} :: ierror", "end subroutine")


def old_interface(function: Function, prefix: str) -> Iterator[str]:
    name = prefix + function.name
    yield from (f"interface {name * has_pointer_form(function)}", *subroutine(function, name, False, False))
    yield from subroutine(function, f"{name}_cptr", False, True) if has_pointer_form(function) else ()
    yield "end interface"


def f08_generics(functions: list[Function]) -> dict[str, list[Function]]:
    """The forms behind each generic name. An address is as wide as a count, so a large form may equal its twin."""
    generics: dict[str, list[Function]] = {}
    for function in sorted(functions, key=has_large_counts):
        forms = generics.setdefault(function.name if function.name in CALLED_BY_OWN_NAME else twin_name(function), [])
        if all(dummy_arguments(function, True, True) != dummy_arguments(form, True, True) for form in forms):
            forms.append(function)
    return generics


def f08_interface(name: str, forms: list[Function], prefix: str) -> Iterator[str]:
    yield f"interface {prefix}{name}"
    for form in forms:
        yield from subroutine(form, f"{prefix}{form.name}_f08{'ts' * takes_sections(form)}", True, True)
    yield "end interface"


def callbacks() -> Iterator[tuple[str, str, dict[str, str]]]:
    """Each one's name and parameters, and the types of those that are not plain integers."""
    state = {"extra_state": ADDRESS}
    for kind, handle, owner in ("Comm", "Comm", "comm"), ("Type", "Datatype", "datatype"), ("Win", "Win", "win"):
        old, keyval, values = f"old{kind.lower()}", f"{kind.lower()}_keyval", "attribute_val_in attribute_val_out"
        types = state | {old: f"type(MPI_{handle})", values: ADDRESS, "flag": "logical"}
        yield f"{kind}_copy_attr_function", f"{old} {keyval} extra_state {values} flag ierror", types
        types = state | {owner: f"type(MPI_{handle})", "attribute_val": ADDRESS}
        yield f"{kind}_delete_attr_function", f"{owner} {keyval} attribute_val extra_state ierror", types
    for kind in "Comm", "File", "Session", "Win":
        yield f"{kind}_errhandler_function", f"{kind.lower()} error_code", {kind.lower(): f"type(MPI_{kind})"}
    yield "Grequest_query_function", "extra_state status ierror", state | {"status": "type(MPI_Status)"}
    yield "Grequest_free_function", "extra_state ierror", state
    yield "Grequest_cancel_function", "extra_state complete ierror", state | {"complete": "logical"}
    datatype, pointer = {"datatype": "type(MPI_Datatype)"}, "type(c_ptr), value"
    yield "Datarep_extent_function", "datatype extent extra_state ierror", state | datatype | {"extent": ADDRESS}
    for ending, count in ("", "integer"), ("_c", ADDRESS):
        yield f"User_function{ending}", "invec inoutvec len datatype", datatype | {
            "invec inoutvec": pointer,
            "len": count,
        }
        types = state | datatype | {"userbuf filebuf": pointer, "count": count, "position": ADDRESS}
        yield f"Datarep_conversion_function{ending}", "userbuf datatype count filebuf position extra_state ierror", types


def abstract_interfaces() -> Iterator[str]:
    yield "abstract interface"
    for name, parameters, types in callbacks():
        type_of = {each: its_type for names, its_type in types.items() for each in names.split()}
        yield from (f"subroutine MPI_{name}({', '.join(parameters.split())})", "import")
        yield from (f"{type_of.get(each, 'integer')} :: {each}" for each in parameters.split())
        yield "end subroutine"
    yield "end interface"


def handle_types() -> Iterator[str]:
    for handle in HANDLES:
        yield from (f"type, bind(C) :: MPI_{handle}", "integer(c_int) :: MPI_VAL", "end type")
    yield "type, bind(C) :: MPI_Status"
    yield from ("integer(c_int) :: low_bytes, high_bytes, MPI_SOURCE, MPI_TAG, MPI_ERROR", "end type")
    for sign, word in ("==", "same"), ("/=", "other"):
        names = ", ".join(f"{word}_{handle}" for handle in HANDLES)
        yield from (f"interface operator({sign})", f"module procedure {names}", "end interface", f"private {names}")


def comparisons() -> Iterator[str]:
    for handle in HANDLES:
        for sign, word in ("==", "same"), ("/=", "other"):
            yield from (f"elemental logical function {word}_{handle}(a, b)", f"type(MPI_{handle}), intent(in) :: a, b")
            yield from (f"{word}_{handle} = a%MPI_VAL {sign} b%MPI_VAL", "end function")


def interfaces(functions: list[Function], is_f08: bool) -> Iterator[str]:
    subroutines = [function for function in functions if function.returns == "int"]
    generics = f08_generics(subroutines) if is_f08 else {}
    for prefix in "MPI_", "PMPI_":
        for name, forms in generics.items():
            yield from f08_interface(name, forms, prefix)
        for function in subroutines:
            yield from () if is_f08 or has_large_counts(function) else old_interface(function, prefix)
    yield from address_arithmetic(False)
    yield from ("interface", "subroutine MPI_F_sync_reg(buf)", *unchecked("buf"), "end subroutine")
    # Older programs give it further arguments, for their profilers.
    yield from ("subroutine MPI_Pcontrol(level)", "integer :: level", "end subroutine") if is_f08 else ()
    yield "end interface"


def module(functions: list[Function], is_f08: bool) -> Iterator[str]:
    sizes = ", ".join(f"size_of_{index}" for index in range(len(NUMBER_TYPES)))
    yield from (f"module mpi{'_f08' * is_f08}", "use, intrinsic :: iso_c_binding, only: c_int, c_ptr", "implicit none")
    yield f"private c_int, c_ptr, {sizes}"
    yield from handle_types() if is_f08 else ()
    yield from declarations(is_f08)
    yield from abstract_interfaces() if is_f08 else ()
    yield from interfaces(functions, is_f08)
    yield from ("interface MPI_Sizeof", f"module procedure {sizes}", "end interface", "contains")
    for index, number in enumerate(NUMBER_TYPES):
        yield from (f"subroutine size_of_{index}(x, size, ierror)", f"{number}, dimension(..) :: x", "integer :: size")
        yield from ("integer, optional :: ierror", "size = storage_size(x) / 8", "if (present(ierror)) ierror = 0")
        yield "end subroutine"
    yield from comparisons() if is_f08 else ()
    yield "end module"
