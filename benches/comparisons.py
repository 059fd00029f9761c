"""Rows of the speed table: two medians, their ratio, and whether it meets the target."""

from tables import Row, verdict

HEADER = ("Work", "hostsense", "Beside", "Its time", "Ratio", "Target", "Result")


def duration(seconds: float) -> str:
    return f"{seconds * 1e6:.0f} µs" if seconds < 1e-3 else f"{seconds * 1e3:.{2 if seconds < 0.01 else 1}f} ms"


def at_most(limit: float, work: str, ours: float | None, beside: str, theirs: float | None) -> Row:
    assert ours and theirs
    ratio = ours / theirs
    judgement = (f"{ratio:.2f}x", f"at most {limit}x", verdict(ratio <= limit))
    return (work, duration(ours), beside, duration(theirs), *judgement)


def faster(factor: int, work: str, ours: float | None, beside: str, theirs: float | None) -> Row:
    assert ours and theirs
    ratio = theirs / ours
    judgement = (f"{ratio:.1f}x faster", f"{factor}x faster", verdict(ratio >= factor))
    return (work, duration(ours), beside, duration(theirs), *judgement)
