//! The exports: each converts its arguments and calls [`api`] or [`cli`].

use super::exports::hostsense::detect::{api as wit, command};
use super::imported::Imports;
use super::lowering::Lower;
use crate::api;
use crate::model::{
    Choice, ChosenProfile, Context, Failure, Inquiry, Launch, Named, Prompting, Request, Result,
    Submission,
};
use crate::{cli, text};

pub struct Component;

fn request(request: wit::Request) -> Result<Request> {
    let decoded = |given: String| text::decode(given.as_bytes()).unwrap_or(given);
    let attribute = |name: &str| {
        let found = request.attributes.iter().rfind(|(key, _)| key == name);
        found.map(|(_, value)| value.clone())
    };
    Ok(Request {
        world: attribute("as"),
        allow_run: attribute("allow-run").is_some_and(|value| value == "true"),
        snapshot: request.snapshot.map(|given| Named {
            name: "the snapshot".into(),
            text: decoded(given),
        }),
        context: request
            .context
            .map(|given| Context::parse("the context", &decoded(given)))
            .transpose()?
            .unwrap_or_default(),
        deny: request.deny,
        answers: request.answers,
        prompting: request
            .prompting
            .as_deref()
            .map(Prompting::parse)
            .transpose()?
            .unwrap_or_default(),
        explain: request.explain,
    })
}

fn profile(
    wit::Profile {
        name,
        source,
        settings,
        task,
        ..
    }: wit::Profile,
) -> ChosenProfile {
    ChosenProfile {
        name,
        source,
        settings,
        task,
    }
}

fn answer<Report: Lower<Wit>, Wit>(
    given: wit::Request,
    call: impl FnOnce(&Request) -> Result<Report>,
) -> Answer<Wit> {
    let report = request(given).and_then(|request| call(&request));
    report.map(Lower::lower).map_err(Lower::lower)
}

type Answer<Wit> = std::result::Result<Wit, wit::Error>;

impl wit::Guest for Component {
    fn detect(request: wit::Request) -> Answer<wit::Detection> {
        answer(request, |request| api::detect(&Imports, request))
    }

    fn plugins(request: wit::Request) -> Answer<wit::Inventory> {
        answer(request, |request| api::plugins(&Imports, request))
    }

    fn check(chosen: wit::Profile, request: wit::Request) -> Answer<wit::Readiness> {
        answer(request, |request| {
            api::check(&Imports, &profile(chosen), request)
        })
    }

    fn spawn(launch: wit::Launch, request: wit::Request) -> Answer<wit::LaunchVerdict> {
        let wit::Launch {
            program,
            target_version,
            probe,
            ..
        } = launch;
        answer(request, |request| {
            api::spawn(
                &Imports,
                &Launch {
                    program,
                    target_version,
                    probe,
                },
                request,
            )
        })
    }

    fn ask(inquiry: wit::Inquiry, request: wit::Request) -> Answer<wit::Response> {
        let wit::Inquiry {
            id,
            text,
            choices,
            default_choice,
            ..
        } = inquiry;
        let choice = |it: wit::Choice| Choice {
            label: if it.label.is_empty() {
                it.id.clone()
            } else {
                it.label
            },
            id: it.id,
            description: it.description,
        };
        let inquiry = Inquiry {
            id,
            text,
            choices: choices.into_iter().map(choice).collect(),
            default_choice,
        };
        answer(request, |request| api::ask(&Imports, inquiry, request))
    }

    fn recover(failure: wit::Failure, request: wit::Request) -> Answer<wit::Response> {
        let wit::Failure {
            step,
            error,
            suggestion,
            previous_fixes,
            default_choice,
            ..
        } = failure;
        let failure = Failure {
            step,
            error,
            suggestion,
            previous_fixes,
            default_choice,
        };
        answer(request, |request| api::recover(&Imports, &failure, request))
    }

    fn vet(
        chosen: wit::Profile,
        submission: wit::Submission,
        request: wit::Request,
    ) -> Answer<wit::Vetting> {
        let wit::Submission {
            integration,
            path,
            against,
            format,
            objection,
            ..
        } = submission;
        let submission = Submission {
            integration,
            path,
            against,
            format,
            objection,
        };
        answer(request, |request| {
            api::vet(&Imports, &profile(chosen), &submission, request)
        })
    }
}

impl command::Guest for Component {
    fn run(args: Vec<String>, styled: bool) -> command::Outcome {
        let cli::Outcome {
            stdout,
            stderr,
            code,
            exports,
            handoff,
        } = cli::run(&Imports, &args, styled);
        let handoff = handoff.map(|it| command::Handoff {
            command: it.command,
            operands: it.operands,
            options: it.options,
        });
        command::Outcome {
            stdout,
            stderr,
            code,
            exports,
            handoff,
            attributes: Vec::new(),
        }
    }
}
