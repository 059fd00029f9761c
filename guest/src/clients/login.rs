//! Signs of a login that several clients share. Only the presence of a secret is ever looked at.

use super::{Client, Place};
use crate::parse::document::Format;
use crate::parse::json;
use crate::secrets::Exposure;
use crate::world::{Machine, Reach};

/// The way to log in that the settings of Gemini CLI, or of a fork, choose.
pub fn selected_type(client: &dyn Client, at: &Place) -> Option<String> {
    const POINTER: &str = "/security/auth/selectedType";
    client.settings_files(at)?.iter().find_map(|file| {
        let settings = at
            .machine
            .read_document(&file.path, file.reach, Format::Jsonc, &[POINTER]);
        let settings = at.machine.or_warn(&file.path, settings)?;
        json::text(settings.pointer(POINTER)?).map(String::from)
    })
}

/// Whether any of a client's settings files has a table of variables.
pub fn settings_set_variables(client: &dyn Client, at: &Place) -> bool {
    client.settings_files(at).iter().flatten().any(|file| {
        let settings = at
            .machine
            .read_names(&file.path, file.reach, Format::Jsonc, &["/env/-"]);
        settings.is_ok_and(|it| it["env"].is_object())
    })
}

/// Whether a variable is set. Its value stays out of a recording.
pub fn is_set(machine: &Machine, name: &str) -> bool {
    matches!(machine.try_var(name, Exposure::Presence), Ok(Some(_)))
}

/// The .env files from which Gemini CLI and its forks may take variables.
pub struct DotEnv<'a> {
    machine: &'a Machine<'a>,
    paths: Vec<String>,
}

impl<'a> DotEnv<'a> {
    /// `own_folder` is the name of the client's folder in a project, and `home` is its folder for the user.
    pub fn find(at: &Place<'a>, own_folder: &str, home: Option<String>) -> Self {
        let machine = at.machine;
        let cwd = machine.cwd();
        let mut folders = Vec::new();
        for folder in cwd.iter().flat_map(|cwd| machine.paths.upwards(cwd)) {
            folders.extend([at.join(folder, own_folder), folder.into()]);
        }
        folders.extend(home);
        folders.extend(machine.home().map(String::from));

        let paths = folders.iter().map(|folder| at.join(folder, ".env"));
        let paths = paths.filter(|path| machine.exists(path)).collect();
        Self { machine, paths }
    }

    pub fn exists(&self) -> bool {
        !self.paths.is_empty()
    }

    /// Whether the environment or one of the files sets a variable.
    pub fn supplies(&self, name: &str) -> bool {
        let has_it =
            |path: &String| self.machine.dotenv_has(path, Reach::Anywhere, name) == Ok(true);
        is_set(self.machine, name) || self.paths.iter().any(has_it)
    }
}
