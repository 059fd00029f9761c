//! The arguments of a session's calls.

use std::path::Path;

use crate::bindings::{api, reports};

type Pairs = Vec<(String, String)>;

fn text(path: impl AsRef<Path>) -> String {
    path.as_ref().to_string_lossy().into_owned()
}

/// A profile to check, for [`Session::check`](crate::Session::check). A `&str` converts to one.
#[derive(Clone, Debug)]
#[must_use]
pub struct Check {
    pub(crate) profile: api::Profile,
    pub(crate) answers: Pairs,
}

impl Check {
    /// A built-in profile by name, or the one in a `.toml` file.
    pub fn new(profile: impl AsRef<Path>) -> Self {
        let profile = api::Profile {
            name: text(profile),
            source: None,
            settings: vec![],
            task: None,
            attributes: vec![],
        };
        Self {
            profile,
            answers: vec![],
        }
    }

    /// A profile given as TOML text. `name` stands for it in errors.
    pub fn from_toml(name: &str, toml: impl Into<String>) -> Self {
        let mut check = Self::new(name);
        check.profile.source = Some(toml.into());
        check
    }

    /// Resumes after a question.
    pub fn answer(mut self, question: impl Into<String>, choice: impl Into<String>) -> Self {
        self.answers.push((question.into(), choice.into()));
        self
    }

    /// Sets a setting that the profile declares.
    pub fn set(mut self, key: impl Into<String>, value: impl Into<String>) -> Self {
        self.profile.settings.push((key.into(), value.into()));
        self
    }

    /// Narrows the integrations to those that serve one task.
    pub fn task(mut self, task: impl Into<String>) -> Self {
        self.profile.task = Some(task.into());
        self
    }
}

impl From<&str> for Check {
    fn from(profile: &str) -> Self {
        Self::new(profile)
    }
}

/// An agent to launch, for [`Session::spawn`](crate::Session::spawn). A `&str` converts to one.
#[derive(Clone, Debug)]
#[must_use]
pub struct Spawn {
    pub(crate) launch: api::Launch,
}

impl Spawn {
    /// The agent whose command is `program`.
    pub fn new(program: impl Into<String>) -> Self {
        Self {
            launch: api::Launch {
                program: program.into(),
                target_version: None,
                probe: false,
                attributes: vec![],
            },
        }
    }

    /// Judges a bundled copy of this version in place of the one on `PATH`.
    pub fn target_version(mut self, version: impl Into<String>) -> Self {
        self.launch.target_version = Some(version.into());
        self
    }

    /// Runs the program, with a time limit, to ask for its version and login. No model is called.
    pub fn probe(mut self) -> Self {
        self.launch.probe = true;
        self
    }
}

impl From<&str> for Spawn {
    fn from(program: &str) -> Self {
        Self::new(program)
    }
}

/// A question, for [`Session::ask`](crate::Session::ask).
#[derive(Clone, Debug)]
#[must_use]
pub struct Ask {
    pub(crate) inquiry: api::Inquiry,
    pub(crate) answer: Option<String>,
}

impl Ask {
    /// A question that still needs two or more [`choice`](Self::choice)s.
    pub fn new(id: impl Into<String>, text: impl Into<String>) -> Self {
        let (id, text) = (id.into(), text.into());
        Self {
            inquiry: api::Inquiry {
                id,
                text,
                choices: vec![],
                default_choice: None,
                attributes: vec![],
            },
            answer: None,
        }
    }

    /// Adds a choice. The description may be empty.
    pub fn choice(
        mut self,
        id: impl Into<String>,
        label: impl Into<String>,
        description: impl Into<String>,
    ) -> Self {
        let (id, label, description) = (id.into(), label.into(), description.into());
        self.inquiry.choices.push(reports::Choice {
            id,
            label,
            description,
            attributes: vec![],
        });
        self
    }

    /// The choice to take when nobody can answer.
    pub fn default_choice(mut self, id: impl Into<String>) -> Self {
        self.inquiry.default_choice = Some(id.into());
        self
    }

    /// Resumes with the user's answer: a choice's id or label.
    pub fn answer(mut self, choice: impl Into<String>) -> Self {
        self.answer = Some(choice.into());
        self
    }
}

/// A failed step, for [`Session::recover`](crate::Session::recover).
#[derive(Clone, Debug)]
#[must_use]
pub struct Recover {
    pub(crate) failure: api::Failure,
    pub(crate) answer: Option<String>,
}

impl Recover {
    /// What was being done, and what went wrong.
    pub fn new(step: impl Into<String>, error: impl Into<String>) -> Self {
        let failure = api::Failure {
            step: step.into(),
            error: error.into(),
            suggestion: None,
            previous_fixes: vec![],
            default_choice: None,
            attributes: vec![],
        };
        Self {
            failure,
            answer: None,
        }
    }

    /// The fix that `auto-fix` stands for.
    pub fn suggestion(mut self, suggestion: impl Into<String>) -> Self {
        self.failure.suggestion = Some(suggestion.into());
        self
    }

    /// Adds a fix that was tried already.
    pub fn previous_fix(mut self, fix: impl Into<String>) -> Self {
        self.failure.previous_fixes.push(fix.into());
        self
    }

    /// The choice to take when nobody can answer.
    pub fn default_choice(mut self, id: impl Into<String>) -> Self {
        self.failure.default_choice = Some(id.into());
        self
    }

    /// Resumes with the user's answer: a choice's id or label.
    pub fn answer(mut self, choice: impl Into<String>) -> Self {
        self.answer = Some(choice.into());
        self
    }
}

/// An integration's result, for [`Session::vet`](crate::Session::vet).
#[derive(Clone, Debug)]
#[must_use]
pub struct Vet {
    pub(crate) profile: api::Profile,
    pub(crate) submission: api::Submission,
}

impl Vet {
    /// The file `result`, made by one of the profile's integrations.
    pub fn new(
        profile: impl Into<Check>,
        integration: impl Into<String>,
        result: impl AsRef<Path>,
    ) -> Self {
        let submission = api::Submission {
            integration: integration.into(),
            path: text(result),
            against: None,
            format: None,
            objection: None,
            attributes: vec![],
        };
        Self {
            profile: profile.into().profile,
            submission,
        }
    }

    /// A JSON file of the built-in search results, to drop duplicates of.
    pub fn against(mut self, results: impl AsRef<Path>) -> Self {
        self.submission.against = Some(text(results));
        self
    }

    /// The format that a figure claims, in place of its extension.
    pub fn format(mut self, format: impl Into<String>) -> Self {
        self.submission.format = Some(format.into());
        self
    }
}
