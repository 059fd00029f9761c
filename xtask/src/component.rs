//! Keeps host/component/ in step with guest/ and wit/.
//!
//! That folder is committed so that nobody needs a WebAssembly toolchain to use the project, and it holds copies of
//! wit/ because a published crate can reach nothing outside its own folder.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha256};
use walkdir::WalkDir;

use crate::project::Project;
use crate::shrink::shrink;

/// The one built copy of the guest.
pub const COMPONENT: &str = "host/component/hostsense.wasm";
const WIT_COPIES: &str = "host/component/wit";
const GRANTS_COPY: &str = "host/component/grants.json";
const SOURCES: [&str; 7] = [
    "guest/Cargo.toml",
    "guest/build.rs",
    "guest/build",
    "guest/src",
    "guest/data",
    "guest/profiles",
    "wit",
];
const STAMP_SECTION: &str = "hostsense-sources";

/// Builds the guest and writes whatever changed.
pub fn rebuild(project: &Project) -> Result<()> {
    // Taken first, so that an edit during the build leaves the component stale instead of wrongly fresh.
    let stamp = stamp(&project.root)?;
    let built = shrink(project, &read(&project.build_wasm("hostsense-guest")?)?)?;
    install(&project.root, &[built, stamp].concat())
}

/// Fails, naming the files, if `rebuild` is due.
pub fn check(root: &Path) -> Result<()> {
    let mut stale = leftovers(root)?;
    let stamp = stamp(root)?;
    if !fs::read(root.join(COMPONENT)).is_ok_and(|component| component.ends_with(&stamp)) {
        stale.push(COMPONENT.to_owned());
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

/// Leaves unchanged files alone, because a new time stamp would make Cargo precompile the component again.
fn install(root: &Path, component: &[u8]) -> Result<()> {
    fs::create_dir_all(root.join(WIT_COPIES))?;
    let mut files = copies(root)?;
    files.insert(COMPONENT.to_owned(), component.to_vec());
    for (name, bytes) in files {
        let path = root.join(&name);
        if fs::read(&path).ok().as_ref() != Some(&bytes) {
            fs::write(&path, &bytes).with_context(|| format!("cannot write {name}"))?;
            eprintln!("wrote {name} ({} bytes)", bytes.len());
        }
    }
    for name in leftovers(root)? {
        fs::remove_file(root.join(&name)).with_context(|| format!("cannot remove {name}"))?;
        eprintln!("removed {name}");
    }
    Ok(())
}

/// The name and content of each copy of a file in wit/.
fn copies(root: &Path) -> Result<BTreeMap<String, Vec<u8>>> {
    let mut copies = BTreeMap::from([(
        GRANTS_COPY.to_owned(),
        read_text(&root.join("wit/grants.json"))?,
    )]);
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
    Ok(files_below(root, WIT_COPIES)?
        .into_keys()
        .filter(|name| !copies.contains_key(name))
        .collect())
}

/// A custom section that holds the hash of the guest's sources. It goes at the very end of the component.
fn stamp(root: &Path) -> Result<Vec<u8>> {
    let mut hash = Sha256::new();
    for source in SOURCES {
        for (name, path) in files_below(root, source)? {
            let text = read_text(&path)?;
            hash.update(format!("{name}\0{}\0", text.len()));
            hash.update(text);
        }
    }
    let body = [
        &[STAMP_SECTION.len() as u8],
        STAMP_SECTION.as_bytes(),
        format!("{:x}", hash.finalize()).as_bytes(),
    ]
    .concat();
    // Section id 0, then a length, which is its own LEB128 form below 128.
    assert!(body.len() < 128);
    Ok([vec![0, body.len() as u8], body].concat())
}

/// The files at or below `start`, by their `/`-separated name from `root`. Hidden ones are editors' and systems' own.
fn files_below(root: &Path, start: &str) -> Result<BTreeMap<String, PathBuf>> {
    let mut files = BTreeMap::new();
    if !root.join(start).exists() {
        return Ok(files);
    }
    let visible =
        |entry: &walkdir::DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
    for entry in WalkDir::new(root.join(start))
        .into_iter()
        .filter_entry(visible)
    {
        let path = entry?.into_path();
        if path.is_file() {
            files.insert(
                path.strip_prefix(root)?
                    .to_string_lossy()
                    .replace('\\', "/"),
                path,
            );
        }
    }
    Ok(files)
}

fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

/// A file's bytes with CRLF as LF, so that a Windows checkout is not stale.
fn read_text(path: &Path) -> Result<Vec<u8>> {
    let bytes = read(path)?;
    Ok((0..bytes.len())
        .filter(|&at| !bytes[at..].starts_with(b"\r\n"))
        .map(|at| bytes[at])
        .collect())
}

#[cfg(test)]
mod tests {
    use tempfile::TempDir;
    use wasmparser::{Parser, Payload};

    use super::*;
    use crate::project;

    const EMPTY_COMPONENT: &[u8] = b"\0asm\x0d\0\x01\0";

    fn committed() -> Vec<u8> {
        read(&project::root().join(COMPONENT)).unwrap()
    }

    fn write(root: &Path, name: &str, text: &str) {
        fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
        fs::write(root.join(name), text).unwrap();
    }

    fn reinstall(root: &Path) {
        install(root, &[EMPTY_COMPONENT, &stamp(root).unwrap()].concat()).unwrap();
    }

    fn fresh_checkout() -> TempDir {
        let root = TempDir::new().unwrap();
        for name in ["guest/src/lib.rs", "wit/world.wit", "wit/grants.json"] {
            write(root.path(), name, "one\ntwo\n");
        }
        reinstall(root.path());
        check(root.path()).unwrap();
        root
    }

    #[test]
    fn the_committed_component_is_fresh() {
        check(&project::root()).unwrap();
    }

    #[test]
    fn the_component_imports_its_five_interfaces_and_nothing_else() {
        let (mut imports, mut depth) = (Vec::new(), 0);
        for payload in Parser::new(0).parse_all(&committed()) {
            match payload.unwrap() {
                Payload::Version { .. } => depth += 1,
                Payload::End(_) => depth -= 1,
                Payload::ComponentImportSection(section) if depth == 1 => {
                    imports.extend(
                        section
                            .into_iter()
                            .map(|import| import.unwrap().name.name.to_owned()),
                    );
                }
                _ => {}
            }
        }
        imports.sort();
        // `reports` holds only types, so a host has nothing to supply for it.
        let expected = ["caller", "env", "fs", "reports", "session", "tools"];
        assert_eq!(
            imports,
            expected.map(|name| format!("hostsense:detect/{name}@0.1.0"))
        );
    }

    #[test]
    fn the_component_names_no_folder_of_the_machine_that_built_it() {
        let text = String::from_utf8_lossy(&committed()).into_owned();
        for sign in ["/.cargo/", "/.rustup/", "registry/src", "registry\\src"] {
            assert!(!text.contains(sign), "found {sign}");
        }
    }

    #[test]
    fn each_kind_of_change_is_named_until_the_next_build() {
        for (changed, named) in [
            ("guest/src/lib.rs", COMPONENT),
            ("guest/profiles/new.toml", COMPONENT),
            ("wit/world.wit", "host/component/wit/world.wit"),
            ("wit/grants.json", GRANTS_COPY),
            (GRANTS_COPY, GRANTS_COPY),
            ("host/component/wit/gone.wit", "host/component/wit/gone.wit"),
        ] {
            let root = fresh_checkout();
            write(root.path(), changed, "changed");
            assert!(
                check(root.path()).unwrap_err().to_string().contains(named),
                "{changed}"
            );
            reinstall(root.path());
            check(root.path()).unwrap();
        }
    }

    #[test]
    fn line_endings_and_hidden_files_are_no_change() {
        let root = fresh_checkout();
        for name in [
            "guest/src/lib.rs",
            "guest/src/.DS_Store",
            "wit/world.wit",
            GRANTS_COPY,
        ] {
            write(root.path(), name, "one\r\ntwo\r\n");
        }
        check(root.path()).unwrap();
    }

    #[test]
    fn unchanged_files_keep_their_time() {
        let root = fresh_checkout();
        let component = fs::File::options()
            .write(true)
            .open(root.path().join(COMPONENT))
            .unwrap();
        component.set_modified(std::time::UNIX_EPOCH).unwrap();
        reinstall(root.path());
        assert_eq!(
            component.metadata().unwrap().modified().unwrap(),
            std::time::UNIX_EPOCH
        );
    }
}
