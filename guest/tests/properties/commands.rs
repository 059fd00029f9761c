//! Command lines that look at the world. The fuzz targets use them too.

pub const COMMANDS: &[&str] = &[
    "detect",
    "is agent",
    "plugins",
    "check waggle",
    "check agentic-tasks",
    "check scientific-paper-writer",
    "check taskmaster",
    "check taskmaster --set spawn-policy=evidence",
    "spawn claude",
    "spawn codex",
    "spawn gemini",
    "ask Which? --option a --option b --default a",
    "hook waggle agentic-tasks scientific-paper-writer taskmaster",
    "hook waggle taskmaster --gate Bash(deploy*)",
];
