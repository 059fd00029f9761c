//! Keeps host/component/ in step with guest/ and wit/.
//!
//! That folder is committed so that nobody needs a WebAssembly toolchain to use the project, and it holds copies of
//! wit/ because a published crate can reach nothing outside its own folder.

mod files;
mod stamp;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use wit_component::ComponentEncoder;

use self::files::{files_below, read_text};
use self::stamp::stamp;
use crate::project::{GUEST_TARGET, Project};

pub const GUEST: &str = "hostsense-guest";
const WIT_COPIES: &str = "host/component/wit";
const GRANTS_COPY: &str = "host/component/grants.json";

/// The guest is built once for each WIT world.
#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum World {
    /// hostsense.wasm, which needs only the imports of 0.1.0
    Released,
    /// hostsense-extended.wasm, which this project's own hosts load
    Extended,
}

impl World {
    pub const ALL: [Self; 2] = [Self::Released, Self::Extended];

    /// The committed component.
    pub fn file(self) -> &'static str {
        match self {
            Self::Released => "host/component/hostsense.wasm",
            Self::Extended => "host/component/hostsense-extended.wasm",
        }
    }

    fn features(self) -> &'static str {
        match self {
            Self::Released => "",
            Self::Extended => "extended",
        }
    }
}

/// Builds the guest for `world`, and writes whatever changed.
pub fn rebuild(project: &Project, world: World) -> Result<()> {
    // Taken first, so that an edit during the build leaves the component stale instead of wrongly fresh.
    let stamp = stamp(&project.root, world)?;
    let module = project.build_wasm(GUEST, GUEST_TARGET, world.features())?;
    let component = ComponentEncoder::default()
        .validate(true)
        .module(&project.sh.read_binary_file(module)?)?
        .encode()?;
    install(&project.root, world, &[component, stamp].concat())
}

/// Fails, naming the files, if `rebuild` is due.
pub fn check(root: &Path) -> Result<()> {
    let mut stale = leftovers(root)?;
    for world in World::ALL {
        let component = fs::read(root.join(world.file())).unwrap_or_default();
        if !component.ends_with(&stamp(root, world)?) {
            stale.push(world.file().to_owned());
        }
    }
    for (name, wanted) in copies(root)? {
        if read_text(&root.join(&name)).ok() != Some(wanted) {
            stale.push(name);
        }
    }
    ensure!(
        stale.is_empty(),
        "out of date: {}. Run `cargo xtask component`.",
        stale.join(", ")
    );
    Ok(())
}

fn install(root: &Path, world: World, component: &[u8]) -> Result<()> {
    write_if_changed(root, world.file(), component)?;
    for (name, text) in copies(root)? {
        write_if_changed(root, &name, text.as_bytes())?;
    }
    for name in leftovers(root)? {
        fs::remove_file(root.join(&name)).with_context(|| format!("cannot remove {name}"))?;
        eprintln!("removed {name}");
    }
    Ok(())
}

/// A new time stamp alone would make Cargo precompile the component again.
fn write_if_changed(root: &Path, name: &str, bytes: &[u8]) -> Result<()> {
    let path = root.join(name);
    if fs::read(&path).is_ok_and(|present| present == bytes) {
        return Ok(());
    }
    fs::create_dir_all(path.parent().unwrap_or(root))?;
    fs::write(&path, bytes).with_context(|| format!("cannot write {name}"))?;
    eprintln!("wrote {name} ({} bytes)", bytes.len());
    Ok(())
}

/// The name and content of each copy of a file in wit/.
fn copies(root: &Path) -> Result<BTreeMap<String, String>> {
    let grants = read_text(&root.join("wit/grants.json"))?;
    let mut copies = BTreeMap::from([(GRANTS_COPY.to_owned(), grants)]);
    for (name, path) in files_below(root, "wit")? {
        if name.ends_with(".wit") {
            copies.insert(name.replacen("wit", WIT_COPIES, 1), read_text(&path)?);
        }
    }
    Ok(copies)
}

/// Copies whose original is gone.
fn leftovers(root: &Path) -> Result<Vec<String>> {
    let copies = copies(root)?;
    let present = files_below(root, WIT_COPIES)?.into_keys();
    Ok(present.filter(|name| !copies.contains_key(name)).collect())
}
