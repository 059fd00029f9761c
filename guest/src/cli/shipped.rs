//! Profiles that `--with-profile` makes known by name. A packed skill's launcher passes those beside it.

use super::args::Args;
use crate::api;
use crate::host::Host;

pub const FLAG: &str = "with-profile";

/// Replaces each profile's name among the operands by its path. A shipped profile outranks a built-in one.
pub fn resolve(host: &dyn Host, args: &mut Args) {
    let paths = args.values(FLAG);
    let (skipped, taken) = match (
        args.command().name,
        args.operands.first().map(String::as_str),
    ) {
        ("check" | "vet", _) => (0, 1),
        ("hook", _) => (0, usize::MAX),
        ("profile", Some("show" | "lint")) => (1, usize::MAX),
        _ => return,
    };
    for operand in args.operands.iter_mut().skip(skipped).take(taken) {
        if let Some(path) = find(host, &paths, operand) {
            operand.clone_from(path);
        }
    }
}

/// By the name of its file, else by the name that it gives itself.
fn find<'a>(host: &dyn Host, paths: &'a [String], name: &str) -> Option<&'a String> {
    if name.contains(['/', '\\']) || name.ends_with(".toml") {
        return None;
    }
    let file_name = format!("{name}.toml");
    let has_file_name = |path: &&String| {
        let file = path.rsplit(['/', '\\']).next();
        file.is_some_and(|file| file.eq_ignore_ascii_case(&file_name))
    };
    let has_name = |path: &&String| {
        let outline = api::outline_profile(host, path);
        outline.is_ok_and(|it| it.name.eq_ignore_ascii_case(name))
    };
    let by_file_name = paths.iter().find(has_file_name);
    by_file_name.or_else(|| paths.iter().find(has_name))
}
