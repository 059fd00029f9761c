//! What a session loads. The names of folders, variables and flags are in `data/layout.toml`.

mod found;
mod installed;
mod listed;
pub mod settings;
mod skills;
mod store;
mod unregistered;

use std::collections::{BTreeMap, BTreeSet};

use found::Found;
use settings::{Switches, uses_source};
pub use skills::FoundSkill;
use skills::Source;

use crate::data::{Agent, LAYOUT};
use crate::detect::{self, Detected};
use crate::model::{Capability, Inventory, Need, Plugin, PluginState, SCHEMA};
use crate::project::Project;
use crate::world::{Machine, Reach};

pub struct Catalog {
    pub plugins: Vec<Plugin>,
    /// Sorted by id. Those with a `fault` are not loaded.
    pub skills: Vec<FoundSkill>,
    /// What it would take to know what is loaded: `skills`, `env` or `fs`.
    pub needs: Option<Need>,
}

impl Catalog {
    pub fn report(&self, machine: &Machine) -> Inventory {
        Inventory {
            schema: SCHEMA,
            loaded: self
                .plugins
                .iter()
                .filter(|it| it.state == PluginState::Loaded)
                .map(|it| it.id.clone())
                .collect(),
            plugins: self.plugins.clone(),
            skills: self
                .skills
                .iter()
                .filter(|it| it.fault.is_none())
                .map(|it| it.skill.clone())
                .collect(),
            warnings: machine.warnings(),
        }
    }
}

struct Scan<'a> {
    machine: &'a Machine<'a>,
    detected: &'a Detected,
    project: &'a Project,
    /// With no agent, the answer is for a session of the agent that has plugins, started here.
    agent: &'static Agent,
    /// The home of the virtual machine's session, when it has a mount.
    mount: Option<String>,
}

pub fn catalog(machine: &Machine, detected: &Detected, project: &Project) -> Catalog {
    let agent = match detected.agent_id() {
        Some(id) => Agent::find(id),
        None => crate::data::AGENTS
            .agents
            .iter()
            .find(|agent| agent.loads_plugins),
    };
    let in_machine = detected.report.environment == LAYOUT.mount_environment;
    let mount = in_machine.then(|| detect::session_home(machine)).flatten();
    let scan = Scan {
        machine,
        detected,
        project,
        agent: agent.unwrap_or(&Agent::BLANK),
        mount,
    };

    let mut plugins = if scan.agent.loads_plugins {
        scan.plugins()
    } else {
        Vec::new()
    };
    let no_skills = scan.has_flag(LAYOUT.no_skills_flag);
    let mut skills = if no_skills || scan.reduced_mode().is_some() {
        Vec::new()
    } else {
        scan.loose_skills()
    };
    let listed = machine.listed_skills();
    match &listed {
        Some(listed) => skills = listed::reconcile(machine, listed, &mut plugins, skills),
        None if no_skills => {}
        None => skills.extend(
            plugins
                .iter()
                .filter(|it| it.is_loaded())
                .flat_map(|it| skills::of_plugin(machine, it)),
        ),
    }
    // Of two skills with one id, the one found first counts.
    let mut by_id = BTreeMap::new();
    for skill in skills {
        skill
            .fault
            .iter()
            .for_each(|fault| machine.warn(fault.clone()));
        by_id.entry(skill.skill.id.clone()).or_insert(skill);
    }

    let withheld = machine
        .denies(Capability::Fs)
        .then_some(Need::Fs)
        .or(machine.denies(Capability::Env).then_some(Need::Env));
    if listed.is_none() && machine.denies(Capability::Fs) {
        machine.warn("files are withheld, so plugins and skills are unknown".into());
    } else if listed.is_none() && withheld.is_none() && project.config.is_none() {
        machine.warn(format!(
            "{} is not set, so the user's plugins and skills were not found",
            LAYOUT.home_variables[0]
        ));
    }
    let is_blind = in_machine && plugins.is_empty() && by_id.is_empty();
    Catalog {
        plugins: plugins.into_iter().map(|found| found.plugin).collect(),
        skills: by_id.into_values().collect(),
        needs: withheld
            .or(is_blind.then_some(Need::Skills))
            .filter(|_| listed.is_none()),
    }
}

impl Scan<'_> {
    fn has_flag(&self, flag: &str) -> bool {
        self.detected
            .run
            .iter()
            .any(|process| process.has_flag(flag))
    }

    fn mode(&self, variable: &'static str, flag: &'static str) -> Option<&'static str> {
        let by_variable =
            || (self.agent.loads_plugins && self.machine.flag(variable)).then_some(variable);
        self.has_flag(flag).then_some(flag).or_else(by_variable)
    }

    /// The flag or variable that keeps the user's and the project's skills from loading.
    fn reduced_mode(&self) -> Option<&'static str> {
        self.mode(LAYOUT.safe_variable, LAYOUT.safe_flag)
            .or_else(|| self.mode(LAYOUT.bare_variable, LAYOUT.bare_flag))
    }

    fn user_skills_folder(&self) -> Option<String> {
        let config = self
            .project
            .config
            .as_ref()
            .filter(|_| self.agent.loads_plugins && uses_source(self.detected, "user"));
        Some(self.machine.paths.join(config?, "skills"))
    }

    fn plugins(&self) -> Vec<Found> {
        let Self {
            machine,
            detected,
            project,
            ..
        } = *self;
        let switches = Switches::read(machine, settings::layers(machine, detected, project));
        let moved = machine
            .var(LAYOUT.plugins_variable)
            .and_then(|path| project.resolve(machine, &path));
        let folder =
            moved.or_else(|| Some(machine.paths.join(project.config.as_ref()?, "plugins")));
        folder.iter().for_each(|folder| machine.grant(folder));

        let mut all = unregistered::inline(machine, detected, project);
        let inline_count = all.len();
        if let Some(home) = &self.mount {
            let mount = machine.paths.join(home, LAYOUT.mount_plugins);
            all.extend(unregistered::in_folder(
                machine,
                &mount,
                "mount",
                "mounted for this session",
            ));
        }
        all.extend(
            folder
                .iter()
                .flat_map(|folder| unregistered::synced(machine, folder)),
        );
        if let Some(skills) = self
            .user_skills_folder()
            .filter(|_| self.reduced_mode().is_none())
        {
            all.extend(unregistered::in_folder(
                machine,
                &skills,
                "skills-dir",
                "in the user's skills folder",
            ));
        }
        for found in &mut all {
            if let Some((false, origin)) = switches.by_id.get(&found.plugin.id) {
                found.refuse(PluginState::Disabled, format!("disabled in {origin}"));
            }
        }
        all.extend(
            folder
                .iter()
                .flat_map(|folder| installed::find(machine, project, &switches, folder)),
        );
        let mut seen = BTreeSet::new();
        all.retain(|found| seen.insert(found.plugin.id.clone()));

        let bare = || {
            self.mode(LAYOUT.bare_variable, LAYOUT.bare_flag)
                .filter(|_| inline_count == 0)
        };
        if let Some(cause) = self
            .mode(LAYOUT.safe_variable, LAYOUT.safe_flag)
            .or_else(bare)
        {
            all.iter_mut().for_each(|found| {
                found.refuse(PluginState::Disabled, format!("{cause} turns plugins off"))
            });
        }
        refuse_shadowed(&mut all);
        refuse_unsatisfied(&mut all);
        all
    }

    /// Skills outside plugins, the user's before the project's.
    fn loose_skills(&self) -> Vec<FoundSkill> {
        let Self {
            machine,
            detected,
            project,
            agent,
            ..
        } = *self;
        let paths = machine.paths;
        let mut own: Vec<String> = self.user_skills_folder().into_iter().collect();
        own.extend(
            self.mount
                .iter()
                .map(|home| paths.join(home, LAYOUT.mount_skills)),
        );
        own.extend(
            machine
                .home()
                .iter()
                .flat_map(|home| agent.user_skills.iter().map(|it| paths.join(home, it))),
        );
        own.iter().for_each(|folder| machine.grant(folder));

        let mut bases: Vec<String> = Vec::new();
        if let Some(start) = project
            .start
            .as_ref()
            .filter(|_| uses_source(detected, "project"))
        {
            let below_home = |folder: &str| {
                machine
                    .home()
                    .is_some_and(|home| folder != home && paths.within(folder, home))
            };
            let in_project = |folder: &str| match &project.repository {
                Some(top) => paths.within(folder, top),
                None => folder == start || below_home(folder),
            };
            bases.extend(
                paths
                    .upwards(start)
                    .take_while(|folder| in_project(folder))
                    .map(String::from),
            );
            let has_own = |top: &String| {
                agent
                    .project_skills
                    .iter()
                    .any(|it| machine.exists(&paths.join(top, it)))
            };
            bases.extend(
                project
                    .main_checkout
                    .clone()
                    .filter(|_| !project.repository.as_ref().is_some_and(has_own)),
            );
        }
        bases.extend(project.flag_paths(machine, detected, LAYOUT.extra_folder_flag));
        let mut shared = Vec::new();
        for base in &bases {
            for relative in agent.project_skills {
                let folder = paths.join(base, relative);
                if !own.contains(&folder) && machine.exists(&folder) {
                    machine.grant_below(base, relative);
                    shared.push(folder);
                }
            }
        }

        let folders = own
            .iter()
            .map(|it| (it, Reach::Anywhere))
            .chain(shared.iter().map(|it| (it, Reach::Granted)));
        let source = |reach| Source {
            plugin: None,
            reach,
            by_name: !agent.loads_plugins,
        };
        folders
            .flat_map(|(folder, reach)| skills::in_folder(machine, folder, source(reach)))
            .collect()
    }
}

/// A plugin named on the command line replaces any other of its name.
fn refuse_shadowed(all: &mut [Found]) {
    let is_inline = |found: &Found| found.plugin.scope.as_deref() == Some("inline");
    let names: Vec<String> = all
        .iter()
        .filter(|it| is_inline(it) && it.is_loaded())
        .map(|it| it.plugin.name.clone())
        .collect();
    for found in all
        .iter_mut()
        .filter(|it| !is_inline(it) && names.contains(&it.plugin.name))
    {
        found.refuse(
            PluginState::Disabled,
            format!("replaced by {}@inline", found.plugin.name),
        );
    }
}

fn refuse_unsatisfied(all: &mut [Found]) {
    loop {
        let is_loaded = |wanted: &String| {
            let name = wanted.split('@').next().unwrap_or_default();
            all.iter()
                .any(|it| it.is_loaded() && (it.plugin.name == name || it.plugin.id == *wanted))
        };
        let lacking = |found: &Found| {
            found
                .dependencies
                .iter()
                .find(|it| found.is_loaded() && !is_loaded(it))
                .cloned()
        };
        let Some((index, missing)) = all
            .iter()
            .enumerate()
            .find_map(|(index, it)| Some((index, lacking(it)?)))
        else {
            return;
        };
        all[index].refuse(
            PluginState::NotInstalled,
            format!("it depends on {missing}, which is not loaded"),
        );
    }
}
