//! Runs one call in an instance of its own, so that a trap leaves nothing behind and threads share nothing.

use std::sync::{Arc, LazyLock};

use wasmtime::component::{HasSelf, Linker};
use wasmtime::{Store, StoreLimitsBuilder};

use crate::bindings::{HostsenseExtended, HostsenseExtendedPre};
use crate::grants::Consent;
use crate::imports::Imports;
use crate::{Capabilities, Error, engine_config, grants, precompiled};

static LINKED: LazyLock<Result<HostsenseExtendedPre<Imports>, Error>> =
    LazyLock::new(|| link().map_err(Error::from_runtime));

fn link() -> wasmtime::Result<HostsenseExtendedPre<Imports>> {
    let config =
        &mut engine_config::for_target(env!("HOSTSENSE_TARGET"), grants::MAX_MEMORY_BYTES)?;
    #[cfg(target_os = "linux")]
    config.with_host_memory(Arc::new(crate::memory::Recycler));
    let component = precompiled::load(config)?;
    let mut linker = Linker::new(component.engine());
    HostsenseExtended::add_to_linker::<_, HasSelf<_>>(&mut linker, |imports| imports)?;
    HostsenseExtendedPre::new(linker.instantiate_pre(&component)?)
}

/// What the component may see and spend.
#[derive(Clone)]
pub struct Sandbox {
    pub capabilities: Arc<dyn Capabilities>,
    pub fuel: u64,
    pub memory_bytes: u64,
}

impl Sandbox {
    pub fn new(capabilities: Arc<dyn Capabilities>) -> Self {
        Self {
            capabilities,
            fuel: grants::MAX_FUEL,
            memory_bytes: grants::MAX_MEMORY_BYTES,
        }
    }

    pub fn call<T>(
        &self,
        consent: Consent,
        export: impl FnOnce(&HostsenseExtended, &mut Store<Imports>) -> wasmtime::Result<T>,
    ) -> Result<T, Error> {
        let linked = LINKED.as_ref().map_err(Error::clone)?;
        let limits = StoreLimitsBuilder::new()
            .memory_size(self.memory_bytes as usize)
            .trap_on_grow_failure(true);
        let mut store = Store::new(
            linked.engine(),
            Imports::new(self.capabilities.clone(), consent, limits.build()),
        );
        store.limiter(|imports| &mut imports.limits);
        store
            .set_fuel(self.fuel)
            .and_then(|()| linked.instantiate(&mut store))
            .and_then(|instance| export(&instance, &mut store))
            .map_err(Error::from_runtime)
    }
}
