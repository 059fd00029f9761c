//! The shapes of the files in `data/`, which the build script compiles in. Each file explains its own keys.

/// `data/agents.toml`.
pub struct Agents {
    pub override_variable: &'static str,
    pub name_variable: &'static str,
    pub short_name_variable: &'static str,
    pub default_environment: &'static str,
    pub desktop_environment: &'static str,
    pub session_homes: &'static str,
    pub interpreters: &'static [&'static str],
    pub interpreter_value_flags: &'static [&'static str],
    pub interpreter_inline_flags: &'static [&'static str],
    pub pre_tool_events: &'static [&'static str],
    pub signals: &'static [Signal],
    pub agents: &'static [Agent],
}

pub struct Agent {
    pub id: &'static str,
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    pub imitates: &'static [&'static str],
    pub built_on: &'static str,
    pub environment: &'static str,
    pub always_an_ancestor: bool,
    pub shows_forms: bool,
    pub switches: &'static [&'static str],
    pub valued_flags: &'static [&'static str],
    pub signals: &'static [Signal],
}

impl Agent {
    pub const BLANK: Self = Self {
        id: "",
        name: "",
        aliases: &[],
        imitates: &[],
        built_on: "",
        environment: "",
        always_an_ancestor: false,
        shows_forms: true,
        switches: &[],
        valued_flags: &[],
        signals: &[],
    };

    pub fn find(id: &str) -> Option<&'static Self> {
        AGENTS.agents.iter().find(|agent| agent.id == id)
    }
}

impl Agents {
    pub fn ids(&self) -> Vec<&'static str> {
        self.agents.iter().map(|agent| agent.id).collect()
    }

    pub fn environments(&self) -> Vec<&'static str> {
        let own = self
            .agents
            .iter()
            .map(|agent| agent.environment)
            .filter(|name| !name.is_empty());
        own.chain([self.desktop_environment, self.default_environment])
            .collect()
    }
}

pub struct Signal {
    pub kind: Kind,
    pub key: &'static str,
    pub is: &'static [&'static str],
    pub and_env: &'static str,
    pub and_is: &'static [&'static str],
    pub means: &'static [Means],
    pub grade: Grade,
}

impl Signal {
    const BLANK: Self = Self {
        kind: Kind::Env,
        key: "",
        is: &[],
        and_env: "",
        and_is: &[],
        means: &[Means::Identity],
        grade: Grade::PeerOnly,
    };

    pub fn means(&self, meaning: Means) -> bool {
        self.means.contains(&meaning)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Env,
    Process,
    Script,
    Arg,
    Mcp,
    Hook,
    Tool,
    Prompt,
    File,
}

/// Weakest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grade {
    FalsePositiveProne,
    PeerOnly,
    VendorSource,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Means {
    Identity,
    Fallback,
    Place,
    Hint,
    Version,
    Session,
    Surface,
    Project,
    Shell,
    Hook,
    McpServer,
    Attended,
    Unattended,
    Offline,
    NoForms,
    Desktop,
    Ci,
    Editor,
}

/// `data/launch.toml`.
pub struct Launch {
    pub targets: &'static [Target],
}

pub struct Target {
    pub program: &'static str,
    pub agent: &'static str,
    pub package: &'static str,
    pub nested_variables: &'static [&'static str],
    pub guard_variable: &'static str,
    pub guard_versions: &'static str,
    pub stripped_variable: &'static str,
    pub stripping_versions: &'static str,
    pub stripping_marker: &'static str,
    pub login_variables: &'static [&'static str],
    pub login_file: &'static str,
    pub login_settings: &'static [&'static str],
    pub login_probe: &'static [&'static str],
}

impl Target {
    const BLANK: Self = Self {
        program: "",
        agent: "",
        package: "",
        nested_variables: &[],
        guard_variable: "",
        guard_versions: "",
        stripped_variable: "",
        stripping_versions: "",
        stripping_marker: "",
        login_variables: &[],
        login_file: "",
        login_settings: &[],
        login_probe: &[],
    };

    /// By its program's name or its agent's id.
    pub fn find(name: &str) -> Option<&'static Self> {
        LAUNCH
            .targets
            .iter()
            .find(|target| target.program == name || target.agent == name)
    }

    pub fn programs() -> Vec<&'static str> {
        LAUNCH.targets.iter().map(|target| target.program).collect()
    }
}

#[allow(clippy::needless_update)]
mod generated {
    use super::*;
    include!(concat!(env!("OUT_DIR"), "/data.rs"));
}

pub use generated::*;
