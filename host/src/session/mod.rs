mod builder;

use std::any::Any;
use std::collections::HashMap;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

pub use builder::{Builder, Capability, Prompting};
use wasmtime::Store;

use crate::bindings::{api, reports};
use crate::grants::Consent;
use crate::imports::Imports;
use crate::report::{Detection, Inventory, LaunchVerdict, Lift, Readiness, Response, Vetting};
use crate::sandbox::Sandbox;
use crate::{Ask, Check, Error, Recover, Spawn, Vet};

type Remembered = HashMap<String, Box<dyn Any + Send>>;

/// Answers questions about one world. Safe to share between threads.
///
/// [`detect`](Self::detect), [`plugins`](Self::plugins), [`check`](Self::check) and [`spawn`](Self::spawn) look once
/// and remember, until [`refresh`](Self::refresh).
pub struct Session {
    sandbox: Sandbox,
    request: api::Request,
    /// What every call is allowed.
    consent: Consent,
    remembered: Mutex<Remembered>,
}

impl Default for Session {
    fn default() -> Self {
        Self::new()
    }
}

impl Session {
    /// A session on the live machine.
    pub fn new() -> Self {
        Self::builder().build()
    }

    /// A session with context, other capabilities or a snapshot.
    pub fn builder() -> Builder {
        Builder::new()
    }

    /// Which agent runs the caller, where, and how the user can be asked.
    pub fn detect(&self) -> Result<Detection, Error> {
        self.remember(
            "detect".into(),
            |_| true,
            || {
                self.call(self.consent.clone(), |guest, store| {
                    guest.call_detect(store, &self.request)
                })
                .inspect(log_detection)
            },
        )
    }

    /// Which plugins and skills the session loads, and why not the others.
    pub fn plugins(&self) -> Result<Inventory, Error> {
        self.remember(
            "plugins".into(),
            |_| true,
            || {
                self.call(self.consent.clone(), |guest, store| {
                    guest.call_plugins(store, &self.request)
                })
            },
        )
    }

    /// The provider, integrations and preflight checks of one product. A report with an open question is not
    /// remembered.
    pub fn check(&self, check: impl Into<Check>) -> Result<Readiness, Error> {
        let check = check.into();
        let is_settled = |report: &Readiness| report.question.is_none();
        self.remember(format!("{check:?}"), is_settled, || {
            let request = api::Request {
                answers: check.answers,
                ..self.request.clone()
            };
            let consent = Consent {
                inputs: vec![check.profile.name.clone()],
                ..self.consent.clone()
            };
            let report: Readiness = self.call(consent, |guest, store| {
                guest.call_check(store, &check.profile, &request)
            })?;
            log_detection(&report.detection);
            log::debug!(
                "profile {} is {}, with provider {:?}",
                report.profile,
                report.status,
                report.active_provider
            );
            Ok(report)
        })
    }

    /// Whether launching an agent from here will work. Starts nothing without [`Spawn::probe`].
    pub fn spawn(&self, spawn: impl Into<Spawn>) -> Result<LaunchVerdict, Error> {
        let spawn = spawn.into();
        self.remember(
            format!("{spawn:?}"),
            |_| true,
            || {
                let consent = Consent {
                    probe: spawn.launch.probe,
                    ..self.consent.clone()
                };
                self.call(consent, |guest, store| {
                    guest.call_spawn(store, &spawn.launch, &self.request)
                })
            },
        )
    }

    /// Puts a question by the best channel, or returns it for the model to ask.
    pub fn ask(&self, ask: Ask) -> Result<Response, Error> {
        let request = self.answering(&ask.inquiry.id, ask.answer);
        self.call(self.consent.clone(), |guest, store| {
            guest.call_ask(store, &ask.inquiry, &request)
        })
        .inspect(log_response)
    }

    /// Asks how to go on after a failed step. The answer is `auto-fix`, `edit`, `skip`, `file-issue`, `continue` or
    /// `abort`, and acting on it is the caller's job.
    pub fn recover(&self, recover: Recover) -> Result<Response, Error> {
        let request = self.answering("recover", recover.answer);
        self.call(self.consent.clone(), |guest, store| {
            guest.call_recover(store, &recover.failure, &request)
        })
        .inspect(log_response)
    }

    /// Checks an integration's result by the profile's rules.
    pub fn vet(&self, vet: Vet) -> Result<Vetting, Error> {
        let mut inputs = vec![vet.profile.name.clone(), vet.submission.path.clone()];
        inputs.extend(vet.submission.against.clone());
        self.call(
            Consent {
                inputs,
                ..self.consent.clone()
            },
            |guest, store| guest.call_vet(store, &vet.profile, &vet.submission, &self.request),
        )
    }

    /// Like [`vet`](Self::vet), and a result that passes then goes to `validator`, whose error is the reason to refuse.
    pub fn vet_with(
        &self,
        mut vet: Vet,
        validator: impl FnOnce(&Path) -> Result<(), String>,
    ) -> Result<Vetting, Error> {
        let vetting = self.vet(vet.clone())?;
        if vetting.accepted
            && let Err(objection) = validator(Path::new(&vet.submission.path))
        {
            vet.submission.objection = Some(objection);
            return self.vet(vet);
        }
        Ok(vetting)
    }

    /// Forgets every answer, so that the next call looks again.
    pub fn refresh(&self) {
        self.remembered().clear();
    }

    fn answering(&self, question: &str, answer: Option<String>) -> api::Request {
        api::Request {
            answers: answer
                .map(|answer| (question.into(), answer))
                .into_iter()
                .collect(),
            ..self.request.clone()
        }
    }

    fn call<Wit, Report: Lift<Wit>>(
        &self,
        consent: Consent,
        export: impl FnOnce(
            &api::Guest,
            &mut Store<Imports>,
        ) -> wasmtime::Result<Result<Wit, reports::Error>>,
    ) -> Result<Report, Error> {
        let result = self.sandbox.call(consent, |guest, store| {
            export(guest.hostsense_detect_api(), store)
        })?;
        Report::lift(result.map_err(Error::from_guest)?)
    }

    /// The lock is not held while `look` runs, which may be waiting for a person.
    fn remember<T: Clone + Send + 'static>(
        &self,
        key: String,
        is_settled: impl FnOnce(&T) -> bool,
        look: impl FnOnce() -> Result<T, Error>,
    ) -> Result<T, Error> {
        if let Some(report) = self
            .remembered()
            .get(&key)
            .and_then(|report| report.downcast_ref::<T>())
        {
            return Ok(report.clone());
        }
        let report = look()?;
        if is_settled(&report) {
            self.remembered().insert(key, Box::new(report.clone()));
        }
        Ok(report)
    }

    fn remembered(&self) -> MutexGuard<'_, Remembered> {
        self.remembered
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }
}

fn log_detection(detection: &Detection) {
    let Detection {
        chain,
        environment,
        ask,
        ..
    } = detection;
    log::info!(
        "detected agents {chain:?} in environment {environment}; questions go by channel {ask}"
    );
}

fn log_response(response: &Response) {
    log::info!("asked by channel {}: {}", response.channel, response.status);
}
