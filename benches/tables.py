"""Markdown tables, and their places in the docs."""

import re
from collections.abc import Sequence

from programs import BenchError

Row = Sequence[str]


def table(header: Row, rows: Sequence[Row]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def verdict(met: bool) -> str:
    return "met" if met else "**MISSED**"


def replace(page: str, name: str, content: str) -> str:
    """Puts `content` between the page's two comments for `name`."""
    start, end = f"<!-- bench: {name} -->", "<!-- end -->"
    page, count = re.subn(f"{start}.*?{end}", lambda _: f"{start}\n\n{content}\n\n{end}", page, flags=re.DOTALL)
    if count != 1:
        raise BenchError(f"the page needs one `{start}`, followed by `{end}`")
    return page
