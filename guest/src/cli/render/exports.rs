//! What a session-start hook tells the session's shell.

use super::or_blank;
use crate::model::{Detection, FactValue, Readiness};
use crate::text;

/// An unknown value is exported empty, so that no outer session's lingers.
pub fn shell_lines(detection: &Detection, reports: &[Readiness]) -> String {
    // Another hook's last line may lack its newline.
    let mut lines = String::from("\n");
    lines += &export("AGENT", or_blank(&detection.chain.first()));
    lines += &export("ENVIRONMENT", detection.environment);
    for report in reports {
        let prefix = text::variable_name(&report.profile);
        for (name, value) in [
            ("STATUS", report.status.id()),
            ("PROVIDER", or_blank(&report.active_provider)),
            ("LOAD", or_blank(&report.load)),
        ] {
            lines += &export(&format!("{prefix}_{name}"), value);
        }
        for (name, value) in &report.facts {
            let value = match value {
                Some(FactValue::Holds(holds)) => &holds.to_string(),
                Some(FactValue::Text(text)) => text,
                None => "",
            };
            lines += &export(
                &format!("{prefix}_FACT_{}", text::variable_name(name)),
                value,
            );
        }
    }
    lines
}

fn export(name: &str, value: &str) -> String {
    format!("export HOSTSENSE_{name}={}\n", text::shell_word(value))
}
