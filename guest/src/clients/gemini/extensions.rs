//! The user's extensions, which are Gemini CLI's plugins. A project has none of its own.

use serde_json::Value;

use super::{Gemini, settings};
use crate::clients::formats::config::{self, Config, ConfigFile, Scope};
use crate::clients::formats::enablement;
use crate::clients::formats::extension::{self, Installed};
use crate::clients::plugin::NotLoaded;
use crate::clients::{Client, FoundPlugin, Place};
use crate::parse::json;

pub const MANIFEST: &str = "gemini-extension.json";
const ALLOWED_SOURCES: &str = "/security/allowedExtensions";
const BLOCKS_GIT: &str = "/security/blockGitExtensions";

pub fn find(at: &Place) -> Vec<FoundPlugin> {
    let Some(parent) = Gemini.home(at).map(|home| at.join(&home, "extensions")) else {
        return Vec::new();
    };
    let settings = settings::read(at, &[ALLOWED_SOURCES, BLOCKS_GIT]);
    let switches = Switches::read(at, &parent);
    let extension = |installed: Installed| {
        let mut found = installed.found(at, manifest(at, &installed.folder));
        let is_enabled = switches.is_enabled(at, &found.plugin.name);
        if let Err(why) = is_enabled.and_then(|()| is_allowed(&settings, &installed)) {
            found.refuse(why);
        }
        found
    };
    let installed = extension::installed(at, &parent, ".gemini-extension-install.json");
    installed.into_iter().map(extension).collect()
}

fn manifest(at: &Place, folder: &str) -> Result<Value, NotLoaded> {
    let path = at.join(folder, MANIFEST);
    let manifest = config::required_manifest(at, path.clone(), &["/name", "/version"])?;
    extension::check_name(&manifest, &path, "-")?;
    if json::scalar(&manifest["version"]).is_none_or(|version| version.is_empty()) {
        return Err(NotLoaded::not_installed(format!(
            "{path} needs a \"version\""
        )));
    }
    Ok(manifest)
}

fn is_allowed(settings: &Config, installed: &Installed) -> Result<(), NotLoaded> {
    let is_limited = !settings.list(ALLOWED_SOURCES).is_empty();
    match installed.origin.as_deref() {
        None if is_limited => Err(NotLoaded::disabled(
            "security.allowedExtensions is set, and it has no record of its source",
        )),
        Some(_) if is_limited => Err(NotLoaded::unknown(
            "it loads only if its source matches a regular expression in security.allowedExtensions",
        )),
        Some("git" | "github-release") if settings.is_on(BLOCKS_GIT) => {
            Err(NotLoaded::disabled("security.blockGitExtensions is on"))
        }
        _ => Ok(()),
    }
}

struct Switches {
    path: String,
    rules: Value,
}

impl Switches {
    /// If the file does not parse, the client turns every extension on.
    fn read(at: &Place, parent: &str) -> Self {
        let path = at.join(parent, enablement::FILE);
        let rules =
            ConfigFile::new(Scope::User, path.clone()).read_skippable(at, &[enablement::RULES]);
        let rules = at.machine.or_warn(&path, rules).unwrap_or_default();
        Self { path, rules }
    }

    fn is_enabled(&self, at: &Place, name: &str) -> Result<(), NotLoaded> {
        if let Some(verdict) = enablement::by_flag(at, name) {
            return verdict;
        }
        match enablement::by_rules(at, &self.rules[name]["overrides"]) {
            Some(false) => Err(NotLoaded::disabled(format!(
                "disabled for this folder in {}",
                self.path
            ))),
            _ => Ok(()),
        }
    }
}
