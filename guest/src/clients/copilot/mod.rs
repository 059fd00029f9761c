//! GitHub Copilot CLI.

use super::Client;

pub struct Copilot;

impl Client for Copilot {
    fn id(&self) -> &'static str {
        "github-copilot"
    }
}
