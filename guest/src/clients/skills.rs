//! Finds skills in folders and reads their frontmatter.

use super::found::Found;
use crate::model::Skill;
use crate::parse::frontmatter::{self, Frontmatter};
use crate::text;
use crate::world::{Fault, Machine, Reach};

/// Most frontmatter fits the first read. The body is never needed.
const HEAD_BYTES: [usize; 3] = [1 << 10, 4 << 10, 64 << 10];

#[derive(Clone)]
pub struct FoundSkill {
    pub skill: Skill,
    /// The name of its plugin.
    pub plugin: Option<String>,
    pub reach: Reach,
    /// Why its SKILL.md is of no use.
    pub fault: Option<String>,
    pub unlisted: bool,
}

impl FoundSkill {
    /// A skill that only the session's own list shows.
    pub fn named(id: &str) -> Self {
        let (plugin, name) = id
            .split_once(':')
            .map_or((None, id), |(plugin, name)| (Some(plugin.into()), name));
        let skill = Skill {
            id: id.into(),
            name: name.into(),
            description: None,
            version: None,
            triggers: Vec::new(),
            path: None,
        };
        Self {
            skill,
            plugin,
            reach: Reach::Granted,
            fault: None,
            unlisted: false,
        }
    }

    /// Its id without the plugin.
    pub fn bare_id(&self) -> &str {
        self.skill
            .id
            .split_once(':')
            .map_or(&self.skill.id, |(_, bare)| bare)
    }
}

/// Where a set of skills comes from.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub plugin: Option<&'a str>,
    pub reach: Reach,
    /// Whether the frontmatter's name is the id, and not the folder's.
    pub by_name: bool,
}

pub fn in_folder(machine: &Machine, parent: &str, source: Source) -> Vec<FoundSkill> {
    machine
        .children(parent, source.reach)
        .iter()
        .filter_map(|folder| read(machine, folder, source))
        .collect()
}

pub fn of_plugin(machine: &Machine, found: &Found) -> Vec<FoundSkill> {
    let Some(root) = &found.plugin.path else {
        return Vec::new();
    };
    let source = Source {
        plugin: Some(&found.plugin.name),
        reach: Reach::Granted,
        by_name: false,
    };
    let single = Source {
        by_name: true,
        ..source
    };
    let mut folders = Vec::new();
    text::extend_new(
        &mut folders,
        found
            .skill_paths
            .iter()
            .map(|path| machine.paths.join(root, path))
            .collect(),
    );
    let usual = machine.paths.join(root, "skills");
    let mut skills = Vec::new();
    for folder in folders {
        if folder == usual && !machine.exists(&folder) {
            // A plugin with no skills folder may be one skill itself.
            skills.extend(read(machine, root, single));
        } else if folder == usual {
            skills.extend(in_folder(machine, &folder, source));
        } else if let Some(skill) = read(machine, &folder, single) {
            skills.push(skill);
        } else {
            skills.extend(in_folder(machine, &folder, source));
        }
    }
    skills
}

fn read(machine: &Machine, folder: &str, source: Source) -> Option<FoundSkill> {
    let path = machine.paths.join(folder, "SKILL.md");
    let (head, fault) = match head(machine, &path, source.reach) {
        Ok(head) => (head, None),
        Err(Fault::Absent | Fault::Denied) => {
            let misnamed = ["skill.md", "Skill.md", "SKILL.MD", "SKILL.md.txt"]
                .map(|name| machine.paths.join(folder, name));
            if let Some(other) = misnamed.iter().find(|other| machine.exists(other)) {
                machine.warn(format!("{other} is not loaded; rename it to SKILL.md"));
            }
            return None;
        }
        Err(fault) => (Frontmatter::default(), Some(fault.describe(&path))),
    };
    let folder_name = machine.paths.name(folder);
    let bare = head
        .name
        .as_deref()
        .filter(|_| source.by_name)
        .unwrap_or(folder_name);
    let id = source
        .plugin
        .map_or_else(|| bare.into(), |plugin| [plugin, ":", bare].concat());
    let Frontmatter {
        name,
        description,
        version,
        triggers,
        unlisted,
    } = head;
    let skill = Skill {
        id,
        name: name.unwrap_or_else(|| folder_name.into()),
        description,
        version,
        triggers,
        path: Some(path),
    };
    Some(FoundSkill {
        skill,
        plugin: source.plugin.map(String::from),
        reach: source.reach,
        fault,
        unlisted,
    })
}

fn head(machine: &Machine, path: &str, reach: Reach) -> Result<Frontmatter, Fault> {
    let mut real = String::new();
    for limit in HEAD_BYTES {
        let file = machine.peek_text(path, reach, Some(limit))?;
        // A cut may leave half a line that looks like the closing one.
        let whole_lines = if file.is_cut {
            file.text.rsplit_once('\n').map_or("", |(lines, _)| lines)
        } else {
            &file.text
        };
        if let Some(head) = frontmatter::parse(whole_lines) {
            machine.note(|recording| recording.excerpt(&file.real, head.to_text()));
            return Ok(head);
        }
        real = file.real;
    }
    machine.note(|recording| recording.excerpt(&real, "---".into()));
    let limit = HEAD_BYTES[2] >> 10;
    machine.warn(format!(
        "{path} has frontmatter that does not end within {limit} KiB; close it with a line of ---"
    ));
    Ok(Frontmatter::default())
}
