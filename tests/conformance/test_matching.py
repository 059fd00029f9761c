"""A matcher that accepted too much would make every case pass."""

import pytest
from matching import difference


@pytest.mark.parametrize(
    ("wanted", "right", "wrong"),
    [
        ({"a": 1}, {"a": 1, "b": 2}, {"a": 2}),
        ({"a": None}, {"a": None}, {}),
        ({"a": {"b": 1}}, {"a": {"b": 1}}, {"a": None}),
        (True, True, 1),
        (["a", "b"], ["a", "b"], ["b", "a"]),
        ([], [], ["a"]),
        ([{"a": 1}, {"a": 1}], [{"a": 1}, {"a": 2}, {"a": 1}], [{"a": 1}, {"a": 2}]),
        ([{}, {"a": 1}], [{"a": 1}, {"a": 2}], [{"a": 2}, {"a": 2}]),
        ({"$only": ["a", "b"]}, ["b", "a"], ["a", "b", "c"]),
        ({"$has": ["Two", "one"]}, "one, two", "one"),
        ({"$has": ["one"]}, "one", {"$text": "one"}),
        ({"$text": {"$has": ["x", "y"]}}, {"a": "x", "b": "y"}, {"x": "a", "y": "b"}),
    ],
)
def test_each_rule_accepts_and_refuses(wanted, right, wrong):
    assert difference(wanted, right) is None
    assert difference(wanted, wrong) is not None
