//! Reports as WIT records, field by field. A WIT field that is left out fails the build.

use std::collections::BTreeMap;

use serde_json::Value;

use super::hostsense::detect::reports as wit;

use crate::model::*;

pub trait Lower<Wit> {
    fn lower(self) -> Wit;
}

macro_rules! lower_with {
    ($($from:ty => $to:ty: $convert:expr;)*) => {$(
        impl Lower<$to> for $from {
            fn lower(self) -> $to {
                let convert: fn($from) -> $to = $convert;
                convert(self)
            }
        }
    )*};
}

lower_with! {
    String => String: |text| text;
    bool => bool: |flag| flag;
    u32 => u32: |number| number;
    &'static str => String: String::from;
    Warning => String: |warning| warning.message;
    Value => String: |value| value.as_str().map_or_else(|| value.to_string(), String::from);
    BTreeMap<String, Value> => wit::Pairs: |map| map.into_iter().map(|(key, value)| (key, value.lower())).collect();
}

macro_rules! lower_sets {
    ($($name:ident)*) => {
        lower_with! { $($name => String: |it| it.id().into();)* }
    };
}

lower_sets! {
    AnsweredBy Aspect Channel Confidence ErrorKind IntegrationOverride IntegrationStatus LaunchReason Need Network
    PluginState ResponseStatus Role Severity SignSource Status Verdict
}

impl<T: Lower<Wit>, Wit> Lower<Option<Wit>> for Option<T> {
    fn lower(self) -> Option<Wit> {
        self.map(T::lower)
    }
}

impl<T: Lower<Wit>, Wit> Lower<Vec<Wit>> for Vec<T> {
    fn lower(self) -> Vec<Wit> {
        self.into_iter().map(T::lower).collect()
    }
}

/// `+ json` marks a report, which also carries its own rendering.
macro_rules! lower_records {
    ($($name:ident $(+ $json:ident)? { $($field:ident)* })*) => {$(
        impl Lower<wit::$name> for $name {
            fn lower(self) -> wit::$name {
                wit::$name { $($json: to_json(&self),)? $($field: self.$field.lower(),)* attributes: Vec::new() }
            }
        }
    )*};
}

lower_records! {
    Agent { id name version session_id surface confidence }
    Evidence { source key field supports overruled note }
    Detection + json { agent chain chain_ordered environment role attended ci network ask evidence warnings }
    Plugin { id name version path scope state reason }
    Skill { id name description version triggers path }
    Inventory + json { loaded plugins skills warnings }
    Choice { id label description }
    Question { id text options choices recommended tool_input }
    Check { id name severity passed detail fix }
    Integration { id status version use_skill fallback serves name description triggers detail }
    Readiness + json {
        profile status ready critical_failures execution_environment labels detection active_provider candidates load
        config missing_config config_lookup integrations integration_override checks next_action question needs warnings
    }
    LaunchVerdict + json { program verdict reason version path nested unset_env detail fix warnings }
    Response + json { status answer answered_by channel question warnings }
    Vetting + json { integration accepted fallback reason results duplicates warnings }
    Error { kind message hint }
}
