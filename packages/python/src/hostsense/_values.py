"""Component-model values, converted to and from Wasmtime's C API.

The public `wasmtime.component` has a conversion of its own, which cannot serve as of version 51:

- It picks a result's case by the value's class, and an option takes any object. So the refusal of `fs.stat`, a
  `result<option<entry>, refusal>`, is taken for the `ok` case and raises `ValueError`.
- It keeps that choice, and an import's exception, in globals with no lock, so threads would get each other's.

Here the Python value says which case it is, so no type has to be looked up.

    bool, str, int   bool, string, s32 (and u8, u32 or u64 coming back)
    Utf8             string, from bytes that are known to be UTF-8
    list             list
    tuple, dict      tuple, record with its fields in WIT order
    None, Some       option
    Ok, Err          result
    Case, Label      variant, enum
"""

from __future__ import annotations

import ctypes
from collections.abc import Container
from dataclasses import dataclass
from typing import Any

from wasmtime import _ffi

ffi: Any = _ffi
Raw = Any
"""A `wasmtime_component_val_t`."""


@dataclass(frozen=True)
class Some:
    value: object


@dataclass(frozen=True)
class Ok:
    value: Any


@dataclass(frozen=True)
class Err:
    value: Any


@dataclass(frozen=True)
class Case:
    name: str
    value: object = None


@dataclass(frozen=True)
class Label:
    name: str


@dataclass(frozen=True)
class Utf8:
    data: bytes


def optional(value: object) -> Some | None:
    return None if value is None else Some(value)


def utf8(text: str) -> bytes:
    """Wasmtime aborts on text that is not UTF-8, so a lone surrogate becomes U+FFFD."""
    try:
        return text.encode()
    except UnicodeEncodeError:
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").encode()


def lower(value: object, raw: Raw) -> None:
    """Writes `value` into `raw`, which then owns all that was allocated."""
    kind, field, payload = _lowered(value)
    setattr(raw.of, field, payload)
    raw.kind = kind


def _lowered(value: object) -> tuple[object, str, object]:
    match value:
        case bool():
            return ffi.WASMTIME_COMPONENT_BOOL, "boolean", value
        case int():
            return ffi.WASMTIME_COMPONENT_S32, "s32", value
        case str():
            return ffi.WASMTIME_COMPONENT_STRING, "string", _string(value)
        case Utf8(data):
            return ffi.WASMTIME_COMPONENT_STRING, "string", _name(data)
        case list():
            return ffi.WASMTIME_COMPONENT_LIST, "list", _sequence("vallist", value)
        case tuple():
            return ffi.WASMTIME_COMPONENT_TUPLE, "tuple", _sequence("valtuple", value)
        case dict():
            return ffi.WASMTIME_COMPONENT_RECORD, "record", _record(value)
        case None:
            return ffi.WASMTIME_COMPONENT_OPTION, "option", None
        case Some(inner):
            return ffi.WASMTIME_COMPONENT_OPTION, "option", _boxed(inner)
        case Ok(inner) | Err(inner):
            result = ffi.wasmtime_component_valresult_t(isinstance(value, Ok), _boxed(inner))
            return ffi.WASMTIME_COMPONENT_RESULT, "result", result
        case Case(name, inner):
            variant = ffi.wasmtime_component_valvariant_t(_string(name), None if inner is None else _boxed(inner))
            return ffi.WASMTIME_COMPONENT_VARIANT, "variant", variant
        case Label(name):
            return ffi.WASMTIME_COMPONENT_ENUM, "enumeration", _string(name)
    raise TypeError(f"cannot pass a {type(value).__name__} to the component")


def _string(text: str) -> object:
    return _name(utf8(text))


def _name(data: bytes) -> object:
    name = ffi.wasm_byte_vec_t()
    ffi.wasm_byte_vec_new_uninitialized(name, len(data))
    ctypes.memmove(name.data, data, len(data))
    return name


def _boxed(value: object) -> object:
    raw = ffi.wasmtime_component_val_t()
    lower(value, raw)
    return ffi.wasmtime_component_val_new(ctypes.byref(raw))


def _vector(kind: str, length: int) -> Any:
    vector = getattr(ffi, f"wasmtime_component_{kind}_t")()
    getattr(ffi, f"wasmtime_component_{kind}_new_uninit")(vector, length)
    return vector


def _sequence(kind: str, items: list[object] | tuple[object, ...]) -> object:
    vector = _vector(kind, len(items))
    for index, item in enumerate(items):
        lower(item, vector.data[index])
    return vector


def _record(fields: dict[str, object]) -> object:
    vector = _vector("valrecord", len(fields))
    for index, (name, value) in enumerate(fields.items()):
        vector.data[index].name = _string(name)
        lower(value, vector.data[index].val)
    return vector


def lift(raw: Raw, fields: Container[str] = ()) -> Any:
    """A copy of `raw`. An option becomes its value or `None`, and a record keeps only the named `fields`."""
    kind, of = raw.kind, raw.of
    if kind == ffi.WASMTIME_COMPONENT_STRING.value:
        return _text(of.string)
    if kind == ffi.WASMTIME_COMPONENT_BOOL.value:
        return of.boolean
    if kind == ffi.WASMTIME_COMPONENT_U8.value:
        return of.u8
    if kind == ffi.WASMTIME_COMPONENT_U32.value:
        return of.u32
    if kind == ffi.WASMTIME_COMPONENT_U64.value:
        return of.u64
    if kind == ffi.WASMTIME_COMPONENT_LIST.value:
        return [lift(item, fields) for item in of.list.data[: of.list.size]]
    if kind == ffi.WASMTIME_COMPONENT_RECORD.value:
        entries = {_text(entry.name): entry.val for entry in of.record.data[: of.record.size]}
        return {name: lift(value, fields) for name, value in entries.items() if name in fields}
    if kind == ffi.WASMTIME_COMPONENT_OPTION.value:
        return lift(of.option.contents, fields) if of.option else None
    if kind == ffi.WASMTIME_COMPONENT_RESULT.value:
        return (Ok if of.result.is_ok else Err)(lift(of.result.val.contents, fields))
    raise TypeError(f"unexpected value of kind {kind} from the component")


def _text(name: Any) -> str:
    return ctypes.string_at(name.data, name.size).decode()
