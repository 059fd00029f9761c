//! What one call knows, each part worked out at most once and only when it is needed.

use std::cell::OnceCell;

use crate::clients::{self, Catalog, Client, Place};
use crate::detect::{self, Detected};
use crate::model::Server;
use crate::project::Project;
use crate::world::Machine;

pub struct Facts<'a> {
    pub machine: &'a Machine<'a>,
    pub detected: Detected,
    project: OnceCell<Project>,
    catalog: OnceCell<Catalog>,
    servers: OnceCell<Vec<Server>>,
}

impl<'a> Facts<'a> {
    pub fn new(machine: &'a Machine<'a>) -> Self {
        Self {
            machine,
            detected: detect::detect(machine),
            project: OnceCell::new(),
            catalog: OnceCell::new(),
            servers: OnceCell::new(),
        }
    }

    pub fn project(&self) -> &Project {
        self.project
            .get_or_init(|| clients::open_project(self.machine, &self.detected))
    }

    pub fn client(&self) -> &'static dyn Client {
        clients::running(&self.detected)
    }

    pub fn place(&self) -> Place<'_> {
        Place {
            machine: self.machine,
            detected: &self.detected,
            project: self.project(),
        }
    }

    /// The MCP servers that configuration files name, as far as they can be read.
    pub fn servers(&self) -> &[Server] {
        self.servers.get_or_init(|| {
            let find = || self.catalog().servers(self.client(), &self.place());
            self.machine.unwatched(find).value.unwrap_or_default()
        })
    }

    pub fn catalog(&self) -> &Catalog {
        self.catalog.get_or_init(|| {
            Catalog::scan(self.client(), &self.place(), self.machine.listed_skills())
        })
    }
}
