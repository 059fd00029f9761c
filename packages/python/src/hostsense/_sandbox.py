"""Runs each call in an instance of its own, so that a trap leaves nothing behind and threads share nothing."""

from __future__ import annotations

import ctypes
import functools
import threading
from collections.abc import Callable, Container, Sequence
from pathlib import Path
from typing import Any

import wasmtime
from wasmtime.component import Func, Linker

from . import _cache
from ._error import HostsenseError
from ._grants import LIMITS
from ._imports import Imports
from ._system import is_address_space_limited
from ._values import Raw, ffi, lift, lower

_INTERFACE = "hostsense:{}@0.1.0"
_NO_FINALIZER = ctypes.CFUNCTYPE(None, ctypes.c_void_p)()
_LOADING = threading.Lock()


class Sandbox:
    """A compiled component, and the limits that it runs under."""

    def __init__(self, wasm: bytes) -> None:
        config = wasmtime.Config()
        config.consume_fuel = True
        # The default reservation of 4 GiB fails under `ulimit -v`, and so can a pool of compiler threads.
        config.memory_reservation = LIMITS["memory_bytes"]
        config.memory_guard_size = 64 << 10
        config.parallel_compilation = not is_address_space_limited()
        self._engine = wasmtime.Engine(config)
        self._component = _cache.load(self._engine, wasm)

    def call(self, export: str, args: Sequence[object], imports: Imports, fields: Container[str] = ()) -> Any:
        """Calls `PACKAGE/INTERFACE.FUNCTION`. Of the records in its result, only the named `fields` are copied out."""
        interface, name = export.split(".")
        index = self._component.get_export_index(name, self._component.get_export_index(_INTERFACE.format(interface)))
        bridge = _Bridge()
        try:
            with wasmtime.Store(self._engine) as store, Linker(self._engine) as linker:
                store.set_fuel(LIMITS["fuel"])
                store.set_limits(memory_size=LIMITS["memory_bytes"])
                bridge.define(linker, imports)
                function = linker.instantiate(store, self._component).get_func(store, index)
                return _invoke(store, function, args, fields)
        except wasmtime.WasmtimeError as error:
            raise bridge.raised or _stopped(error) from None


class _Bridge:
    """Lets the component call Python functions. It must outlive the call, because C holds its callback."""

    def __init__(self) -> None:
        self.raised: BaseException | None = None
        self._functions: list[Callable[..., object]] = []
        self._callback = ffi.wasmtime_component_func_callback_t(self._dispatch)

    def define(self, linker: Linker, imports: Imports) -> None:
        for interface, functions in imports.items():
            with linker.root() as root, root.add_instance(_INTERFACE.format(interface)) as instance:
                for name, function in functions.items():
                    key = len(self._functions)
                    self._functions.append(function)
                    _raise_if(
                        ffi.wasmtime_component_linker_instance_add_func(
                            instance.ptr(), name.encode(), len(name), self._callback, key, _NO_FINALIZER
                        )
                    )

    def _dispatch(self, key: int | None, _store: Raw, _type: Raw, args: Raw, count: int, out: Raw, wanted: int) -> int:
        try:
            result = self._functions[key or 0](*map(lift, args[:count]))
            if wanted:
                lower(result, out[0])
        except BaseException as error:
            # Nothing can be raised through C, not even KeyboardInterrupt: trap, and raise it on the other side.
            self.raised = error
            return ctypes.addressof(ffi.wasmtime_error_new(b"an import raised").contents)
        return 0


def _invoke(store: wasmtime.Store, function: Func, args: Sequence[object], fields: Container[str]) -> Any:
    *_, result = values = (ffi.wasmtime_component_val_t * (len(args) + 1))()
    try:
        for arg, raw in zip(args, values, strict=False):
            lower(arg, raw)
        _raise_if(ffi.wasmtime_component_func_call(function._func, store._context(), values, len(args), result, 1))
        return lift(result, fields)
    finally:
        for raw in values:
            ffi.wasmtime_component_val_delete(raw)


def _raise_if(error: Any) -> None:
    if error:
        raise wasmtime.WasmtimeError._from_ptr(error)


def _stopped(error: wasmtime.WasmtimeError) -> HostsenseError:
    # The root cause is the last line, after a backtrace.
    cause = str(error).strip().splitlines()[-1].strip().lstrip("0123456789: ")
    hint = "if the input is of ordinary size, report this as a bug"
    return HostsenseError("sandbox", f"the sandbox stopped the call: {cause}", hint)


@functools.cache
def _load() -> Sandbox:
    return Sandbox(Path(__file__).with_name("hostsense-extended.wasm").read_bytes())


def bundled() -> Sandbox:
    """The component that ships in this package, loaded on first use."""
    with _LOADING:
        return _load()
