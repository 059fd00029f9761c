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
/// On Windows, and with pnpm, a program is a script beside its package and not a link into it.
const PLACES_BESIDE: [&str; 3] = ["node_modules", "..", "global/5/node_modules"];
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
    let folders = machine.paths.split_list(&list);
    for folder in folders.filter_map(|folder| machine.paths.absolute(folder)) {
        for extension in extensions {
            let path = machine.paths.join(&folder, &format!("{name}{extension}"));
            let (real, entry) = match machine.locate(&path) {
                Ok(found) => (found.real, found.entry),
                Err(Fault::Denied) => return Err(Need::Fs),
                Err(_) => continue,
            };
            match entry {
                Entry::Executable => return Ok(Some(Program { path, real })),
                Entry::File => machine.note(|recording| recording.not_executable(&real)),
                _ => {}
            }
        }
    }
    Ok(None)
}

impl Program {
    /// `packages` are the names that its package may have.
    pub fn version(&self, machine: &Machine, packages: &[&str]) -> Option<String> {
        let folders = self.package_folders(machine, packages);
        folders
            .iter()
            .find_map(|folder| self.version_in_manifest(machine, folder, packages))
            .or_else(|| self.version_in_path(machine, packages))
    }

    /// Where its package may be, the likeliest first.
    fn package_folders(&self, machine: &Machine, packages: &[&str]) -> Vec<String> {
        let paths = machine.paths;
        let above = paths.upwards(&self.real).skip(1).take(MAX_PACKAGE_DEPTH);
        let mut folders: Vec<String> = above.map(String::from).collect();
        let own_folder = paths.parent(&self.path).unwrap_or_default();
        for package in packages {
            let beside = |place| paths.join(own_folder, &format!("{place}/{package}"));
            folders.extend(PLACES_BESIDE.map(beside));
        }
        folders
    }

    fn version_in_manifest(
        &self,
        machine: &Machine,
        folder: &str,
        packages: &[&str],
    ) -> Option<String> {
        let path = machine.paths.join(folder, "package.json");
        let fields = ["/name", "/version", "/bin"];
        let manifest = machine.read_json(&path, Reach::Anywhere, &fields).ok()?;
        let name = json::text(&manifest["name"])?;
        let is_wanted = packages.iter().any(|package| is_build_of(name, package));
        let provides_it = manifest["bin"]
            .get(machine.paths.name(&self.path))
            .is_some();
        let version = json::scalar(&manifest["version"])?;
        ((is_wanted || provides_it) && version::parse(&version).is_some()).then_some(version)
    }

    /// Installers keep releases in `NAME/1.2.3` or `NAME/versions/1.2.3`. Any other number is some other tool's.
    fn version_in_path(&self, machine: &Machine, packages: &[&str]) -> Option<String> {
        let mut names = vec![machine.paths.name(&self.path).trim_end_matches(".exe")];
        names.extend(packages.iter().filter_map(|it| it.rsplit('/').next()));

        let parts = machine.paths.components(&self.real);
        let parts: Vec<&str> = parts.filter(|part| *part != "versions").collect();
        parts.array_windows().rev().find_map(|[name, release]| {
            let is_release = release.contains('.') && version::parse(release).is_some();
            (names.contains(name) && is_release).then(|| release.trim_start_matches('v').into())
        })
    }
}

/// A package, or its build for one platform, such as `NAME-linux-x64`.
fn is_build_of(name: &str, package: &str) -> bool {
    let platform = name.strip_prefix(package);
    platform.is_some_and(|it| it.is_empty() || it.starts_with('-'))
}

impl Prober<'_> {
    pub(super) fn program(&self, names: &[String], test: &Test) -> Finding {
        let machine = self.facts.machine;
        let first_found = names
            .iter()
            .find_map(|name| find(machine, name).transpose());
        let program = match first_found {
            Some(Ok(program)) => program,
            Some(Err(need)) => {
                let fact = format!("programs cannot be found, because {need} is withheld");
                return Finding::unknown(Some(need), fact);
            }
            None => {
                return Finding::new(false, format!("{} is not on PATH", text::list(names, "or")));
            }
        };
        if let Test::Version(_) = test {
            let packages: Vec<&str> = names.iter().map(String::as_str).collect();
            let version = program.version(machine, &packages);
            return versioned(&program.path, version.as_deref(), test);
        }
        Finding::new(true, format!("{} is on PATH", program.path))
    }
}
