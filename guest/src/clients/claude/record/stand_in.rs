//! A transcript for a recording: made from names alone, and read to the same result as the real one.

use serde_json::{Value, json};

use super::call::SUBAGENT_TOOLS;
use crate::clients::record::{NoRecord, Offered, Recorded, ServerStatus, Silence};

/// Stands for a name that may not come out.
const NO_NAME: &str = "(withheld)";

pub fn rows(result: &Recorded<Offered>, own_call: Option<&str>) -> Vec<Value> {
    let call = |tool: &str| {
        let block = json!({ "type": "tool_use", "id": own_call.unwrap_or("call"), "name": tool });
        json!({
            "type": "assistant", "uuid": "call", "parentUuid": "skills", "requestRef": "request",
            "message": { "content": [block] },
        })
    };
    match result {
        Ok(offered) => {
            let mut rows = vec![tools_delta(offered), skill_listing(offered)];
            if offered.doubt != Some(Silence::NoToolList) {
                rows.push(shape(offered));
                rows.push(json!({ "type": "api-request", "id": "request", "shapeHash": "shape" }));
            }
            rows.push(call(NO_NAME));
            rows
        }
        Err(NoRecord::Silent(Silence::Subagent)) => vec![call(SUBAGENT_TOOLS[0])],
        Err(NoRecord::Silent(Silence::Misfit)) => vec![json!({ "type": "assistant" })],
        Err(_) => Vec::new(),
    }
}

fn shape(offered: &Offered) -> Value {
    let unnamed = (offered.doubt == Some(Silence::Misfit)).then_some(NO_NAME);
    let names = offered.tools.iter().map(String::as_str).chain(unnamed);
    let tools: Value = names.map(|name| json!({ "name": name })).collect();
    json!({ "type": "api-request-shape", "shapeHash": "shape", "shape": { "tools": tools } })
}

fn tools_delta(offered: &Offered) -> Value {
    let names = |status| offered.servers_that_are(status);
    let unnamed = (offered.doubt == Some(Silence::Pending)).then_some(NO_NAME);
    let pending: Value = names(ServerStatus::Pending).chain(unnamed).collect();
    let needs_sign_in: Value = names(ServerStatus::NeedsSignIn).collect();
    let failed: Value = names(ServerStatus::Failed)
        .map(|name| json!({ "name": name }))
        .collect();
    let delta = json!({
        "type": "deferred_tools_delta", "addedNames": [], "removedNames": [],
        "pendingMcpServers": pending, "needsAuthMcpServers": needs_sign_in, "failedMcpServers": failed,
    });
    json!({ "type": "attachment", "uuid": "tools", "attachment": delta })
}

fn skill_listing(offered: &Offered) -> Value {
    let listing = json!({ "type": "skill_listing", "names": offered.skills });
    json!({ "type": "attachment", "uuid": "skills", "parentUuid": "tools", "attachment": listing })
}
