use tempfile::TempDir;
use wasmparser::{Parser, Payload};

use super::*;
use crate::project;

const EMPTY_COMPONENT: &[u8] = b"\0asm\x0d\0\x01\0";
const MANIFEST: &str = r#"
[workspace.dependencies]
serde = { version = "1", features = ["derive"] }
wasmtime = { version = "48", features = ["std"] }

[profile]
dev = { debug = false }
release = { strip = true }
component = { inherits = "release", opt-level = 3 }
"#;
const LOCK: &str = r#"
package = [
  { name = "hostsense-guest", version = "0.1.0", dependencies = ["serde"] },
  { name = "serde", version = "1.0.7", dependencies = ["syn 2.0.5"] },
  { name = "syn", version = "1.0.9" },
  { name = "syn", version = "2.0.5" },
  { name = "wasmtime", version = "48.0.0", dependencies = ["serde", "syn 1.0.9"] },
]
"#;

fn committed(world: World) -> Vec<u8> {
    fs::read(project::root().join(world.file())).unwrap()
}

fn write(root: &Path, name: &str, text: &str) {
    fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
    fs::write(root.join(name), text).unwrap();
}

fn reinstall(root: &Path) {
    for world in World::ALL {
        let component = [EMPTY_COMPONENT, &stamp(root, world).unwrap()].concat();
        install(root, world, &component).unwrap();
    }
}

fn fresh_checkout() -> TempDir {
    let root = TempDir::new().unwrap();
    for name in ["guest/src/lib.rs", "wit/world.wit", "wit/grants.json"] {
        write(root.path(), name, "one\ntwo\n");
    }
    write(root.path(), "Cargo.toml", MANIFEST);
    write(root.path(), "Cargo.lock", LOCK);
    reinstall(root.path());
    check(root.path()).unwrap();
    root
}

fn imports(component: &[u8]) -> Vec<String> {
    let (mut imports, mut depth) = (Vec::new(), 0);
    for payload in Parser::new(0).parse_all(component) {
        match payload.unwrap() {
            Payload::Version { .. } => depth += 1,
            Payload::End(_) => depth -= 1,
            Payload::ComponentImportSection(section) if depth == 1 => {
                for import in section {
                    imports.push(import.unwrap().name.name.to_owned());
                }
            }
            _ => {}
        }
    }
    imports.sort();
    imports
}

#[test]
fn the_committed_components_are_fresh() {
    check(&project::root()).unwrap();
}

#[test]
fn the_released_world_imports_its_five_interfaces_and_nothing_else() {
    // `reports` holds only types, so a host has nothing to supply for it.
    let expected = ["caller", "env", "fs", "reports", "session", "tools"];
    assert_eq!(
        imports(&committed(World::Released)),
        expected.map(|name| format!("hostsense:detect/{name}@0.1.0"))
    );
}

#[test]
fn the_extended_world_imports_nothing_from_wasi() {
    let imports = imports(&committed(World::Extended));
    assert!(!imports.is_empty());
    for import in imports {
        assert!(import.starts_with("hostsense:"), "found {import}");
    }
}

#[test]
fn no_component_names_a_folder_of_the_machine_that_built_it() {
    for world in World::ALL {
        let text = String::from_utf8_lossy(&committed(world)).into_owned();
        for sign in ["/.cargo/", "/.rustup/", "registry/src", "registry\\src"] {
            assert!(!text.contains(sign), "found {sign} in {}", world.file());
        }
    }
}

#[test]
fn each_kind_of_change_is_named_until_the_next_build() {
    for (changed, named) in [
        ("guest/src/lib.rs", World::Released.file()),
        ("guest/profiles/new.toml", World::Extended.file()),
        ("wit/world.wit", "host/component/wit/world.wit"),
        ("wit/deps/new/a.wit", "host/component/wit/deps/new/a.wit"),
        ("wit/grants.json", GRANTS_COPY),
        (GRANTS_COPY, GRANTS_COPY),
        ("host/component/wit/gone.wit", "host/component/wit/gone.wit"),
    ] {
        let root = fresh_checkout();
        write(root.path(), changed, "changed");
        let complaint = check(root.path()).unwrap_err().to_string();
        assert!(complaint.contains(named), "{changed}: {complaint}");
        reinstall(root.path());
        check(root.path()).unwrap();
    }
}

#[test]
fn only_the_guests_dependencies_and_profile_count() {
    for (before, after, is_stale) in [
        ("1.0.7", "1.0.8", true),
        ("2.0.5", "2.0.6", true),
        ("derive", "alloc", true),
        ("opt-level = 3", "opt-level = 2", true),
        ("strip = true", "strip = false", true),
        ("1.0.9", "1.0.10", false),
        ("48.0.0", "48.0.1", false),
        ("std", "runtime", false),
        ("debug = false", "debug = true", false),
    ] {
        let root = fresh_checkout();
        write(root.path(), "Cargo.toml", &MANIFEST.replace(before, after));
        write(root.path(), "Cargo.lock", &LOCK.replace(before, after));
        assert_eq!(check(root.path()).is_err(), is_stale, "{before} to {after}");
    }
}

#[test]
fn one_component_cannot_stand_in_for_the_other() {
    let root = fresh_checkout();
    let [released, extended] = World::ALL.map(|world| root.path().join(world.file()));
    fs::copy(extended, released).unwrap();
    let complaint = check(root.path()).unwrap_err().to_string();
    assert!(complaint.contains(World::Released.file()), "{complaint}");
}

#[test]
fn line_endings_hidden_files_and_tests_are_no_change() {
    let root = fresh_checkout();
    for name in [
        "guest/src/lib.rs",
        "guest/src/.DS_Store",
        "guest/tests/cases.rs",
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
    let path = root.path().join(World::Extended.file());
    let component = fs::File::options().write(true).open(path).unwrap();
    component.set_modified(std::time::UNIX_EPOCH).unwrap();
    reinstall(root.path());
    let modified = component.metadata().unwrap().modified().unwrap();
    assert_eq!(modified, std::time::UNIX_EPOCH);
}
