//! Build, test, benchmark and release chores. Run as `cargo xtask COMMAND`.

mod component;
mod project;

use anyhow::Result;
use clap::Parser;

use crate::project::Project;

/// Build, test, benchmark and release chores.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Rebuild the committed component, and the copies of wit/ beside it
    Component {
        /// Change nothing, and fail if any of them is stale
        #[arg(long)]
        check: bool,
    },
}

fn main() -> Result<()> {
    let task = Task::parse();
    let project = Project::open()?;
    match task {
        Task::Component { check: true } => component::check(&project.root),
        Task::Component { check: false } => component::rebuild(&project),
    }
}
