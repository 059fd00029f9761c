//! Finds a program on `PATH` and reads its version from its install, without running it.

use super::{Finding, Prober, versioned};
use crate::model::Need;
use crate::parse::{json, version};
use crate::profile::Test;
use crate::secrets::Exposure;
use crate::text;
use crate::world::host::Entry;
use crate::world::{Denied, Fault, Machine, Reach};

/// How far above a program its package.json may be.
const MAX_PACKAGE_DEPTH: usize = 5;
const WINDOWS_EXTENSIONS: [&str; 5] = [".exe", ".cmd", ".bat", ".ps1", ""];

pub struct Program {
    pub path: String,
    real: String,
}

/// The error is the capability that was withheld.
pub fn find(machine: &Machine, name: &str) -> Result<Option<Program>, Need> {
    let list = machine
        .try_var("PATH", Exposure::Shown)
        .map_err(|Denied| Need::Env)?
        .unwrap_or_default();
    let extensions = if machine.paths.windows {
        &WINDOWS_EXTENSIONS[..]
    } else {
        &[""]
    };
    // A relative entry would let a project supply the program, so it is passed over.
    for folder in machine
        .paths
        .split_list(&list)
        .filter_map(|folder| machine.paths.absolute(folder))
    {
        for path in extensions
            .iter()
            .map(|extension| machine.paths.join(&folder, &[name, extension].concat()))
        {
            match machine.locate(&path) {
                Ok(found) if found.entry == Entry::Executable => {
                    return Ok(Some(Program {
                        path,
                        real: found.real,
                    }));
                }
                Ok(found) if found.entry == Entry::File => {
                    machine.note(|recording| recording.not_executable(&found.real))
                }
                Err(Fault::Denied) => return Err(Need::Fs),
                _ => {}
            }
        }
    }
    Ok(None)
}

impl Program {
    /// `packages` are the names that its package may have.
    pub fn version(&self, machine: &Machine, packages: &[&str]) -> Option<String> {
        let paths = machine.paths;
        let name = paths.name(&self.path);
        let above = paths
            .upwards(&self.real)
            .skip(1)
            .take(MAX_PACKAGE_DEPTH)
            .map(String::from);
        // On Windows, and with pnpm, the program is a script beside its package and not a link into it.
        let folder = paths.parent(&self.path)?;
        let places = ["node_modules/", "../", "global/5/node_modules/"];
        let beside = packages
            .iter()
            .flat_map(|package| places.map(|place| paths.join(folder, &[place, package].concat())));
        let by_manifest = |folder: String| {
            let manifest = machine
                .read_json(
                    &paths.join(&folder, "package.json"),
                    Reach::Anywhere,
                    &["/name", "/version", "/bin"],
                )
                .ok()?;
            let package = json::text(&manifest["name"])?;
            let is_build = |wanted: &&str| {
                package
                    .strip_prefix(wanted)
                    .is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
            };
            let is_own = packages.iter().any(is_build) || manifest["bin"].get(name).is_some();
            json::scalar(&manifest["version"])
                .filter(|text| is_own && version::parse(text).is_some())
        };
        above
            .chain(beside)
            .find_map(by_manifest)
            .or_else(|| self.version_in_path(machine, packages))
    }

    /// Installers keep releases in `NAME/1.2.3` or `NAME/versions/1.2.3`. Any other number is some other tool's.
    fn version_in_path(&self, machine: &Machine, packages: &[&str]) -> Option<String> {
        let is_own = |part: &str| {
            part == machine.paths.name(&self.path).trim_end_matches(".exe")
                || packages
                    .iter()
                    .any(|package| package.rsplit('/').next() == Some(part))
        };
        let parts: Vec<&str> = machine
            .paths
            .components(&self.real)
            .filter(|part| *part != "versions")
            .collect();
        let release = parts
            .windows(2)
            .rev()
            .find(|it| is_own(it[0]) && it[1].contains('.') && version::parse(it[1]).is_some());
        release.map(|pair| pair[1].trim_start_matches('v').into())
    }
}

impl Prober<'_> {
    pub(super) fn program(&self, names: &[String], test: &Test) -> Finding {
        let machine = self.facts.machine;
        let packages: Vec<&str> = names.iter().map(String::as_str).collect();
        match (
            names
                .iter()
                .find_map(|name| find(machine, name).transpose()),
            test,
        ) {
            (None, _) => Finding::new(false, format!("{} is not on PATH", text::list(names, "or"))),
            (Some(Err(need)), _) => Finding::unknown(
                Some(need),
                format!("programs cannot be found, because {need} is withheld"),
            ),
            (Some(Ok(found)), Test::Version(_)) => versioned(
                &found.path,
                found.version(machine, &packages).as_deref(),
                test,
            ),
            (Some(Ok(found)), _) => Finding::new(true, format!("{} is on PATH", found.path)),
        }
    }
}
