//! `--help`, from the table in [`spec`](super::spec).

use super::spec::{ABOUT, COMMANDS, COMMON_FLAGS, Command, EXIT_CODES, Flag};
use crate::cli::render::{Page, Tone, cell};
use crate::data::{AGENTS, Target};
use crate::profile;

fn usage(command: &Command) -> String {
    [&[command.name], command.operands].concat().join(" ")
}

fn flags(page: &mut Page, heading: &str, flags: &[Flag]) {
    let row = |flag: &Flag| {
        let short = flag
            .short
            .map(|short| format!("-{short}, "))
            .unwrap_or_default();
        vec![
            cell(
                Tone::Strong,
                format!("{short}--{} {}", flag.name, flag.value.unwrap_or_default()).trim_end(),
            ),
            cell(Tone::Plain, flag.help),
        ]
    };
    if !flags.is_empty() {
        page.heading(heading);
        page.table(&flags.iter().map(row).collect::<Vec<_>>());
    }
}

pub fn help(page: &mut Page, command: Option<&Command>) {
    page.line(&[(Tone::Plain, command.map_or(ABOUT, |command| command.about))]);
    page.gap();
    page.row(
        "Usage",
        Tone::Strong,
        &format!(
            "hostsense {} [FLAGS]",
            command.map_or("[COMMAND]".into(), usage)
        ),
    );
    if let Some(command) = command {
        page.row(
            "Example",
            Tone::Plain,
            &format!("hostsense {}", command.example),
        );
        match command.operands.first() {
            Some(&"PROFILE") => page.row(
                "Built in",
                Tone::Plain,
                &profile::built_in_names().join(", "),
            ),
            Some(&"CLI") => page.row("CLI", Tone::Plain, &Target::programs().join(", ")),
            _ => {}
        }
        flags(page, "Flags", command.flags);
    } else {
        page.heading("Commands");
        page.table(
            &COMMANDS
                .iter()
                .map(|it| vec![(Tone::Strong, usage(it)), cell(Tone::Plain, it.about)])
                .collect::<Vec<_>>(),
        );
    }
    flags(page, "Flags for every command", COMMON_FLAGS);
    page.gap();
    page.row("Exit codes", Tone::Plain, EXIT_CODES);
    page.row(
        "Override",
        Tone::Plain,
        &format!(
            "{}=none, an agent id or an environment",
            AGENTS.override_variable
        ),
    );
}
