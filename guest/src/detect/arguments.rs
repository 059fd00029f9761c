//! Picks the flags that hostsense knows out of an agent's command line.

use crate::data::{Agent, Kind};
use crate::parse::json;
use crate::secrets;

/// A flag's name, and its value if one is kept.
pub type Flag = (&'static str, Option<String>);

pub fn known_flags(agent: &'static Agent, args: &[String]) -> Vec<Flag> {
    let mut flags = Vec::new();
    let mut args = args
        .iter()
        .map(String::as_str)
        .take_while(|arg| *arg != "--");
    while let Some(arg) = args.next() {
        let (name, attached) = match arg.split_once('=') {
            Some((name, value)) => (name, Some(value)),
            None => (arg, None),
        };
        if let Some(flag) = agent.valued_flags.iter().find(|flag| **flag == name) {
            let value = attached.or_else(|| args.next()).unwrap_or_default();
            flags.push((*flag, Some(without_secrets(value))));
        } else if let Some(flag) = switches(agent).find(|flag| *flag == name) {
            flags.push((flag, None));
        }
    }
    flags
}

fn switches(agent: &'static Agent) -> impl Iterator<Item = &'static str> {
    let signals = agent.signals.iter().filter(|it| it.kind == Kind::Arg);
    let signals = signals.map(|it| it.key);
    signals.chain(agent.switches.iter().copied())
}

/// Settings given as JSON may hold keys beside the plugin switches.
fn without_secrets(value: &str) -> String {
    if !value.trim_start().starts_with('{') {
        return secrets::scrub(value);
    }
    json::parse(value).map_or("{}".into(), |settings| {
        json::prune(settings, &["/enabledPlugins"]).to_string()
    })
}
