//! Asks the imports directly for what the component never would: the refusal first, then the grant.

mod extended;

use std::fs::{create_dir_all, write};

use super::*;
use crate::Live;
use crate::bindings::caller::Host as _;
use crate::bindings::env::Host as _;
use crate::bindings::fs::Host as _;

fn imports(world: impl Capabilities, consent: Consent) -> Imports {
    Imports::new(Arc::new(world), consent, StoreLimits::default())
}

fn strings(words: &[&str]) -> Vec<String> {
    words.iter().map(|word| word.to_string()).collect()
}

fn command_line(args: &[&str]) -> Imports {
    imports(Live, Consent::of_command_line(&strings(args)))
}

fn file(folder: &Path, name: &str) -> String {
    let path = folder.join(name);
    create_dir_all(path.parent().unwrap()).unwrap();
    write(&path, "contents").unwrap();
    text(path)
}

#[test]
fn a_secret_variable_is_given_by_presence_only() {
    struct EverythingSet;
    impl Capabilities for EverythingSet {
        fn var(&self, _: &str) -> Result<Option<String>, Refusal> {
            Ok(Some("value".into()))
        }
    }
    let mut host = imports(EverythingSet, Consent::default());
    for name in [
        "ANTHROPIC_API_KEY",
        "turso_auth_token",
        "DB_PASSWORD",
        "AWS_ACCESS_KEY_ID",
        "apiKey",
    ] {
        assert!(
            matches!(host.get(vec![name.into()])[..], [env::Value::Denied]),
            "{name}"
        );
        assert_eq!(host.is_set(name.into()), Some(true));
    }
    for name in ["HOME", "PATH", "PWD", "GIT_AUTHOR_NAME"] {
        assert!(
            matches!(&host.get(vec![name.into()])[..], [env::Value::Text(value)] if value == "value"),
            "{name}"
        );
    }
}

#[test]
fn only_manifests_are_read_outside_the_first_confinement() {
    let scratch = tempfile::tempdir().unwrap();
    let (inside, outside) = (
        file(scratch.path(), "project/notes.md"),
        file(scratch.path(), "project-2/notes.md"),
    );
    let mut host = imports(Live, Consent::default());
    assert_eq!(host.read(inside.clone(), 99), Err(fs::Refusal::NotGranted));

    host.confine(vec![text(scratch.path().join("project"))]);
    host.confine(vec![text(scratch.path().into())]);
    assert_eq!(host.read(outside, 99), Err(fs::Refusal::NotGranted));
    assert_eq!(host.read(inside, 3).unwrap(), b"con");
    assert_eq!(
        host.read(file(scratch.path(), "plugin/SKILL.md"), 99)
            .unwrap(),
        b"contents"
    );
}

#[test]
fn a_pattern_matches_the_last_parts_of_a_path() {
    let is_read =
        |path: &str, roots: &[PathBuf]| grants::may_read(path.as_ref(), path.as_ref(), roots);
    for path in [
        "/a/.git/HEAD",
        "/a/commands/b.md",
        "/a/commands/b/c/d.md",
        r"C:\a\.git\HEAD",
    ] {
        assert!(is_read(path, &[]), "{path}");
    }
    for path in [
        "/a/HEAD",
        "/a/git/HEAD",
        "/a/commands/../diary.md",
        "/proc/1/package.json",
    ] {
        assert!(!is_read(path, &[]), "{path}");
    }
    let project = [PathBuf::from("/a")];
    assert!(is_read("/a/services/accounting/package.json", &project));
    assert!(is_read("/a/proc/notes.md", &project));
    assert!(!is_read("/a/my-service-account.json", &project));
    assert!(!is_read("/a/.aws/sso/cache/notes.md", &project));
}

#[test]
fn a_credential_file_is_seen_but_never_read() {
    let scratch = tempfile::tempdir().unwrap();
    let mut host = imports(Live, Consent::default());
    host.confine(vec![text(scratch.path().into())]);
    for name in [
        ".env",
        ".ENV.local",
        ".claude/.credentials.json",
        ".ssh/settings.json",
        "tls.pem",
    ] {
        let path = file(scratch.path(), name);
        assert_eq!(
            host.read(path.clone(), 99),
            Err(fs::Refusal::NotGranted),
            "{name}"
        );
        assert!(matches!(host.stat(path), Ok(Some(_))), "{name}");
    }
}

#[cfg(unix)]
#[test]
fn a_link_is_judged_by_where_it_leads() {
    let scratch = tempfile::tempdir().unwrap();
    file(scratch.path(), "project/notes.md");
    let mut host = imports(Live, Consent::default());
    host.confine(vec![text(scratch.path().join("project"))]);
    let mut read_through = |link: &str, target: &str| {
        let link = scratch.path().join(link);
        std::os::unix::fs::symlink(file(scratch.path(), target), &link).unwrap();
        host.read(text(link), 99)
    };
    assert_eq!(
        read_through("project/out.md", "diary.md"),
        Err(fs::Refusal::NotGranted)
    );
    assert_eq!(
        read_through("project/SKILL.md", ".ssh/id_rsa"),
        Err(fs::Refusal::NotGranted)
    );
    assert_eq!(
        read_through("project/in.md", "project/notes.md").unwrap(),
        b"contents"
    );
}

#[test]
fn only_a_named_input_is_read() {
    let scratch = tempfile::tempdir().unwrap();
    let (named, other) = (
        file(scratch.path(), "named.json"),
        file(scratch.path(), "other.json"),
    );
    let mut host = command_line(&[&format!("--context={named}")]);
    assert_eq!(host.read_input(other, 99), Err("not granted".into()));
    assert_eq!(host.read_input("-".into(), 99), Err("not granted".into()));
    assert_eq!(host.read_input(named, 99).unwrap(), b"contents");
}

#[cfg(unix)]
#[test]
fn a_probe_needs_consent_and_harmless_arguments() {
    let probe = |consented, args: &[&str]| {
        let mut host = imports(
            Live,
            Consent {
                probe: consented,
                ..Consent::default()
            },
        );
        host.probe(
            "/bin/echo".into(),
            args.iter().map(|arg| arg.to_string()).collect(),
        )
        .map(|probed| probed.output)
    };
    assert_eq!(probe(false, &["auth", "status"]), Err("not granted".into()));
    assert_eq!(probe(true, &["-p", "hello"]), Err("not granted".into()));
    assert_eq!(probe(true, &["auth", "status"]).unwrap(), "auth status\n");
}
