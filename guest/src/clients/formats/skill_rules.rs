//! Steps that several clients take between finding a skill and showing it.

use super::config::{self, Layer, Scope};
use crate::clients::{FoundSkill, Location, Place, skills};
use crate::world::Fault;

/// Marks a skill that the client does not load. `cause` follows the path of its file. The first cause stays.
pub fn refuse(found: &mut FoundSkill, cause: &str) {
    found
        .fault
        .get_or_insert_with(|| Fault::Broken(cause.into()));
}

pub fn require_name(found: &mut FoundSkill) {
    if found.head.name.is_none() {
        refuse(found, "is not loaded; give it a name in its frontmatter");
    }
}

pub fn require_description(found: &mut FoundSkill) {
    if found.head.description.is_none() {
        refuse(
            found,
            "is not loaded; give it a description in its frontmatter",
        );
    }
}

/// Shows a skill as `id`, with no plugin before it.
pub fn rename(found: &mut FoundSkill, id: String) {
    found.skill.id.clone_from(&id);
    found.bare_id = id;
}

/// The first skill of each id. One that is not loaded takes no other's place.
pub fn settle_clashes(at: &Place, mut found: Vec<FoundSkill>) -> Vec<FoundSkill> {
    for trouble in found.iter().filter_map(FoundSkill::trouble) {
        at.machine.warn(trouble);
    }
    found.sort_by_key(|it| it.fault.is_some());
    skills::first_of_each_id(found)
}

/// The folders of skills that a layer lists at `pointer`. A project cannot widen what hostsense reads.
pub fn added_folders(at: &Place, layer: &Layer, pointer: &str) -> Vec<Location> {
    let listed = layer
        .values
        .pointer(pointer)
        .into_iter()
        .flat_map(config::strings);
    let location = |path| match layer.scope {
        Scope::Project | Scope::Plugin => Location::foreign(path),
        Scope::Managed | Scope::User | Scope::Inline => skills::user_folder(at, path),
    };
    listed
        .filter_map(|path| at.resolve(path))
        .map(location)
        .collect()
}
