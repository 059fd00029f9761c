//! The servers in the `mcp` table.

use super::config;
use crate::clients::Place;
use crate::clients::formats::servers::Servers;
use crate::model::Server;
use crate::parse::json;

pub fn find(at: &Place) -> Vec<Server> {
    let config = config::read(at);
    let mut servers = Servers::default();
    servers.add_table(&config, "/mcp");
    servers.switched(|name| !config.is_off(&format!("/mcp/{}/enabled", json::escape(name))))
}
