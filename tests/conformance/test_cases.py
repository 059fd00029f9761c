"""Every case in tests/cases, on every host."""

import json

import pytest
from hosts import ROOT
from matching import difference

CASES = [
    pytest.param(case, id=f"{file.stem}/{case['name']}")
    for file in sorted((ROOT / "tests/cases").glob("*.json"))
    for case in json.loads(file.read_bytes())
]
assert CASES, "tests/cases is empty"


@pytest.mark.parametrize("case", CASES)
def test_case(case, world):
    snapshot = world.folder / "snapshot.json"
    snapshot.write_text(json.dumps(case["snapshot"]))

    outcome = world.agreed([*case["args"], "--json", "--snapshot", str(snapshot)])

    printed = (outcome.stdout + outcome.stderr).decode()
    assert [text for text in case.get("never", []) if text in printed] == []
    assert outcome.code == case["exit"], f"{case['why']}\n{printed}"
    assert difference(case["expect"], json.loads(outcome.stdout)) is None, case["why"]
