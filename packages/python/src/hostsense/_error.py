"""The one exception."""

from __future__ import annotations


class HostsenseError(Exception):
    """Why a call gave no report. "Blocked" and "unknown" are reports, not errors."""

    def __init__(self, kind: str, message: str, hint: str | None = None) -> None:
        super().__init__(kind, message, hint)
        self.kind = kind
        """`usage`, `profile`, `snapshot` or `input`; or `sandbox` if the component trapped or met a limit."""
        self.message = message
        """The cause, with the file, line and column where there is one."""
        self.hint = hint
        """What to do about it."""

    def __str__(self) -> str:
        return f"{self.message} ({self.hint})" if self.hint else self.message
