//! The component's MCP tools, for the `hostsense` binary. Not part of the stable interface.

use std::sync::{Arc, Mutex, PoisonError};

use serde_json::Value;

pub use crate::bindings::exports::hostsense::extended::mcp::{Reply, Server, ToolCall};
use crate::grants::{Consent, Records};
use crate::sandbox::Sandbox;
use crate::{Error, Live};

/// The tools of one connection.
pub struct Tools {
    pub server: Server,
    options: Vec<(String, String)>,
    memory: Mutex<String>,
}

impl Tools {
    /// `options` are those of the `mcp` handoff.
    pub fn start(options: &[(String, String)]) -> Result<Self, Error> {
        let named = options.iter().map(|(_, value)| value.clone()).collect();
        let started =
            Sandbox::new(Arc::new(Live)).call(consent(options, named), |guest, store| {
                guest
                    .hostsense_extended_mcp()
                    .call_start(store, &options.to_vec())
            })?;
        Ok(Self {
            server: started.map_err(Error::from_guest)?,
            options: options.to_vec(),
            memory: Mutex::default(),
        })
    }

    pub fn call(&self, request: &ToolCall) -> Result<Reply, Error> {
        let mut memory = self.memory.lock().unwrap_or_else(PoisonError::into_inner);
        let consent = call_consent(&self.options, &request.arguments);
        let reply = Sandbox::new(Arc::new(Live)).call(consent, |guest, store| {
            guest
                .hostsense_extended_mcp()
                .call_call(store, &self.server.setup, &memory, request)
        })?;
        memory.clone_from(&reply.memory);
        Ok(reply)
    }
}

/// A model writes `arguments`, so they can name a profile but never allow its commands.
fn call_consent(options: &[(String, String)], arguments: &str) -> Consent {
    let arguments: Value = serde_json::from_str(arguments).unwrap_or_default();
    let Some(profile) = arguments["profile"].as_str() else {
        return consent(options, Vec::new());
    };
    let allows_run = values_of("allow-run", options).next().is_some();
    Consent {
        run: allows_run && values_of("profile", options).any(|named| named == profile),
        ..consent(options, vec![profile.into()])
    }
}

fn consent(options: &[(String, String)], inputs: Vec<String>) -> Consent {
    Consent {
        inputs,
        refuses_streams: true,
        records: Records::new(values_of("deny", options), false),
        ..Consent::default()
    }
}

fn values_of<'a>(name: &'a str, options: &'a [(String, String)]) -> impl Iterator<Item = &'a str> {
    let given = options.iter().filter(move |(option, _)| option == name);
    given.map(|(_, value)| value.as_str())
}

#[test]
fn commands_are_granted_only_for_a_profile_named_at_the_start() {
    let options =
        [("profile", "a.toml"), ("allow-run", "")].map(|(name, value)| (name.into(), value.into()));
    assert!(!call_consent(&options[..1], r#"{"profile": "a.toml"}"#).run);
    assert!(!call_consent(&options, r#"{"profile": "b.toml", "allow-run": true}"#).run);
    assert!(call_consent(&options, r#"{"profile": "a.toml"}"#).run);
}
