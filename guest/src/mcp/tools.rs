//! The call of [`api`] that each tool makes.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::arguments::Arguments;
use super::catalog::Tool;
use super::form::Answer;
use super::memory::{Answers, Memory};
use super::setup::Setup;
use crate::api;
use crate::host::Host;
use crate::model::{
    Choice, ChosenProfile, Error, ErrorKind, Failure, Inquiry, Launch, Readiness, Request,
    Response, Result, to_json,
};

pub struct Call<'a> {
    pub host: &'a dyn Host,
    pub setup: &'a Setup,
    pub memory: &'a mut Memory,
    pub arguments: &'a Arguments,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Offered {
    id: String,
    label: Option<String>,
    description: Option<String>,
}

impl Call<'_> {
    /// The tool's report. `picked` came from a form.
    pub fn run(&mut self, tool: Tool, picked: Option<Answer>) -> Result<Value> {
        Ok(match tool {
            Tool::Detect => printed(&api::detect(self.host, &self.request())?),
            Tool::Plugins => printed(&api::plugins(self.host, &self.request())?),
            Tool::Check => printed(&self.check(picked)?),
            Tool::Spawn => printed(&api::spawn(self.host, &self.launch()?, &self.request())?),
            Tool::Ask => printed(&self.ask(picked)?),
            Tool::Recover => printed(&self.recover(picked)?),
        })
    }

    fn request(&self) -> Request {
        self.setup.request(self.memory.context())
    }

    fn check(&mut self, picked: Option<Answer>) -> Result<Readiness> {
        let chosen = self.profile()?;
        let allow_run = self.setup.may_run(self.host, &chosen.name)?;
        let mut given: Answers = self.arguments.optional("answers")?.unwrap_or_default();
        given.extend(picked.map(|picked| (picked.question, picked.choice)));
        let mut answers = self
            .memory
            .answers
            .get(&chosen.name)
            .cloned()
            .unwrap_or_default();
        answers.extend(given.clone());

        let check_with = |answers: &Answers| {
            let request = Request {
                allow_run,
                answers: answers.clone().into_iter().collect(),
                ..self.request()
            };
            api::check(self.host, &chosen, &request)
        };
        let readiness = match check_with(&answers) {
            // A remembered choice may no longer be on offer.
            Err(error) if error.kind == ErrorKind::Usage && answers != given => {
                answers = given;
                check_with(&answers)
            }
            other => other,
        }?;
        if readiness.question.is_none() {
            self.memory.answers.insert(chosen.name, answers);
        }
        Ok(readiness)
    }

    fn profile(&self) -> Result<ChosenProfile> {
        let name: String = self.arguments.required("profile")?;
        if name == "-" {
            let message = "the profile must be a built-in name or a regular file";
            return Err(Error::usage(message, ""));
        }
        let settings: Option<BTreeMap<String, String>> = self.arguments.optional("settings")?;
        Ok(ChosenProfile {
            name,
            settings: settings.into_iter().flatten().collect(),
            task: self.arguments.optional("task")?,
            ..ChosenProfile::default()
        })
    }

    fn launch(&self) -> Result<Launch> {
        Ok(Launch {
            program: self.arguments.required("program")?,
            target_version: self.arguments.optional("target_version")?,
            probe: false,
        })
    }

    fn ask(&self, picked: Option<Answer>) -> Result<Response> {
        let choice = |offered: Offered| Choice {
            label: offered.label.unwrap_or_else(|| offered.id.clone()),
            id: offered.id,
            description: offered.description.unwrap_or_default(),
        };
        let offered: Vec<Offered> = self.arguments.required("options")?;
        let inquiry = Inquiry {
            id: self.arguments.optional("id")?.unwrap_or("choice".into()),
            text: self.arguments.required("text")?,
            choices: offered.into_iter().map(choice).collect(),
            default_choice: self.arguments.optional("default")?,
        };
        let request = self.answering(&inquiry.id, picked)?;
        api::ask(self.host, inquiry, &request)
    }

    fn recover(&self, picked: Option<Answer>) -> Result<Response> {
        let failure = Failure {
            step: self.arguments.required("step")?,
            error: self.arguments.required("error")?,
            suggestion: self.arguments.optional("suggestion")?,
            previous_fixes: self
                .arguments
                .optional("previous_fixes")?
                .unwrap_or_default(),
            default_choice: self.arguments.optional("default")?,
        };
        api::recover(self.host, &failure, &self.answering("recover", picked)?)
    }

    fn answering(&self, question: &str, picked: Option<Answer>) -> Result<Request> {
        let given = self.arguments.optional("answer")?;
        let choice = picked.map(|picked| picked.choice).or(given);
        let mut request = self.request();
        request
            .answers
            .extend(choice.map(|choice| (question.into(), choice)));
        Ok(request)
    }
}

/// The report as `--json` prints it.
fn printed(report: &impl Serialize) -> Value {
    serde_json::from_str(&to_json(report)).unwrap_or_default()
}
