"""A skill's first step: choose the task store, or say what stands in the way.

usage: python preflight.py [TOOL_NAME...]

At a terminal, a choice between stores is a menu. Under an agent it is printed for the model to ask.
"""

import sys

import hostsense


def main(tools: list[str]) -> int:
    report = hostsense.check("agentic-tasks", tools=tools, prompting="auto")
    if question := report["question"]:
        print(question["text"], *(option["id"] for option in question["options"]), sep="\n- ")
        return 3
    if not report["ready"]:
        for check in report["checks"]:
            if not check["passed"]:
                print(f"{check['detail']}\nFix: {check['fix']}")
        return 1
    print(f"Using {report['active_provider']} in {report['execution_environment']}")
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
