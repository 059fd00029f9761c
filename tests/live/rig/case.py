"""The base of every live test."""

import unittest
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from .box import Box

_Class = TypeVar("_Class", bound=type)


class LiveTest(unittest.TestCase):
    maxDiff = None

    def setUp(self) -> None:
        self.box = Box()
        self.addCleanup(self.box.remove)


def for_each(values: Mapping[str, Any]) -> Callable[[_Class], _Class]:
    """Turns each `check_NAME(self, value)` into tests `test_NAME_KEY`, which are counted and chosen one by one."""

    def expand(cls: _Class) -> _Class:
        for name, check in list(vars(cls).items()):
            if name.startswith("check_"):
                for key, value in values.items():
                    setattr(cls, f"test_{name.removeprefix('check_')}_{key}", _bind(check, value))
        return cls

    return expand


def _bind(check: Callable[[Any, Any], None], value: object) -> Callable[[Any], None]:
    return lambda self: check(self, value)
