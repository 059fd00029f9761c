"""`typist.py STEPS COMMAND...` runs a full-screen program on a pseudo-terminal.

STEPS is a JSON list of [text to wait for, keys to press then]. What was drawn goes to standard output.
"""

import json
import os
import pty
import re
import sys
import time

# Such programs space their words by moving the cursor, so text is compared without escapes or spaces.
_LAYOUT = re.compile(r"\x1b\[[0-9;?<>]*[a-zA-Z]|\s")

# A dialog ignores keys that arrive as it opens.
_PAUSE_SECONDS = 1


def main(steps: list[list[str]], command: list[str]) -> None:
    child, terminal = pty.fork()
    if child == 0:
        os.execvp("sh", ["sh", "-c", 'stty rows 40 cols 120; exec "$@"', "sh", *command])
    for text, keys in steps:
        drawn = b""
        while _LAYOUT.sub("", text) not in _LAYOUT.sub("", drawn.decode(errors="replace")):
            chunk = os.read(terminal, 65536)
            print(_LAYOUT.sub(" ", chunk.decode(errors="replace")), end="", flush=True)
            drawn += chunk
        time.sleep(_PAUSE_SECONDS)
        os.write(terminal, keys.encode())


if __name__ == "__main__":
    main(json.loads(sys.argv[1]), sys.argv[2:])
