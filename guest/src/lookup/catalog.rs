//! The `skill` and `plugin` probes.

use super::{Finding, Prober, versioned};
use crate::clients::FoundSkill;
use crate::model::{Need, Plugin, PluginState};
use crate::profile::Test;
use crate::text;

impl Prober<'_> {
    fn unknown_catalog(&self) -> Option<Finding> {
        let need = self.facts.catalog().needs?;
        let cause = if need == Need::Skills {
            "the skill list was not given".into()
        } else {
            format!("{need} is withheld")
        };
        Some(Finding::unknown(
            Some(need),
            format!("what is loaded is not known, because {cause}"),
        ))
    }

    /// A pattern without a colon matches the skill in any plugin, or in none. A usable one comes first.
    pub fn find_skill(&self, pattern: &str) -> Option<&FoundSkill> {
        let skills = self.facts.catalog().skills.iter();
        let matching = skills.filter(|it| {
            text::glob(
                pattern,
                if pattern.contains(':') {
                    &it.skill.id
                } else {
                    &it.bare_id
                },
            )
        });
        matching.min_by_key(|it| it.fault.is_some())
    }

    pub(super) fn skill(&self, pattern: &str, test: &Test) -> Finding {
        self.unknown_catalog().unwrap_or_else(|| {
            let Some(found) = self.find_skill(pattern) else {
                return Finding::new(false, format!("the skill {pattern} is not loaded"));
            };
            let subject = format!("the skill {}", found.skill.id);
            match (&found.fault, test, &found.skill.path) {
                (Some(fault), ..) => Finding::new(false, fault.clone()),
                (_, Test::Contains(needle), Some(path)) => {
                    self.file_contains(&subject, path, found.reach, needle)
                }
                (_, Test::Contains(_), None) => {
                    Finding::unknown(None, format!("the text of {subject} is not on this disk"))
                }
                (_, Test::Version(_), _) => {
                    versioned(&subject, found.skill.version.as_deref(), test)
                }
                _ => Finding::new(true, format!("{subject} is loaded")),
            }
        })
    }

    /// A pattern without `@` matches the plugin in any marketplace. A loaded one comes first.
    pub fn find_plugin(&self, pattern: &str) -> Option<&Plugin> {
        let plugins = self.facts.catalog().plugins.iter();
        let matching = plugins.filter(|it| {
            text::glob(
                pattern,
                if pattern.contains('@') {
                    &it.id
                } else {
                    &it.name
                },
            )
        });
        matching.min_by_key(|it| it.state != PluginState::Loaded)
    }

    pub(super) fn plugin(&self, pattern: &str, test: &Test) -> Finding {
        self.unknown_catalog()
            .unwrap_or_else(|| match (self.find_plugin(pattern), test) {
                (None, _) => Finding::new(false, format!("the plugin {pattern} is not installed")),
                (Some(it), _) if it.state != PluginState::Loaded => Finding::new(
                    false,
                    format!("the plugin {} is {} ({})", it.id, it.state, it.reason),
                ),
                (Some(it), Test::Version(_)) => versioned(
                    &format!("the plugin {}", it.id),
                    it.version.as_deref(),
                    test,
                ),
                (Some(it), _) => Finding::new(true, format!("the plugin {} is loaded", it.id)),
            })
    }
}
