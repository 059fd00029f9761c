//! Loads the machine code that the build script made from the component.

#![allow(unsafe_code)]

use wasmtime::component::Component;
use wasmtime::{Config, Engine};

macro_rules! artifact {
    () => {
        include_bytes!(concat!(env!("OUT_DIR"), "/hostsense.cwasm"))
    };
}

/// Runs the code where the loader mapped it. Copying it out first would cost more than a whole detection.
#[cfg(all(
    target_os = "linux",
    any(target_arch = "x86_64", target_arch = "aarch64")
))]
pub fn load(config: &mut Config) -> wasmtime::Result<Component> {
    use std::ptr::NonNull;
    use std::sync::Arc;

    #[cfg_attr(target_arch = "x86_64", repr(C, align(4096)))]
    #[cfg_attr(target_arch = "aarch64", repr(C, align(65536)))]
    struct PageAligned([u8; artifact!().len()]);

    // The linker puts `.text.*` into the executable segment.
    #[unsafe(link_section = ".text.hostsense")]
    static ARTIFACT: PageAligned = PageAligned(*artifact!());

    struct AlreadyExecutable;

    impl wasmtime::CustomCodeMemory for AlreadyExecutable {
        fn required_alignment(&self) -> usize {
            1
        }

        fn publish_executable(&self, _: *const u8, _: usize) -> wasmtime::Result<()> {
            Ok(())
        }

        fn unpublish_executable(&self, _: *const u8, _: usize) -> wasmtime::Result<()> {
            Ok(())
        }
    }

    config.with_custom_code_memory(Some(Arc::new(AlreadyExecutable)));
    // SAFETY: the bytes come from `precompile_component` in this build, and are immutable and static.
    unsafe { Component::deserialize_raw(&Engine::new(config)?, NonNull::from(&ARTIFACT.0[..])) }
}

#[cfg(not(all(
    target_os = "linux",
    any(target_arch = "x86_64", target_arch = "aarch64")
)))]
pub fn load(config: &mut Config) -> wasmtime::Result<Component> {
    // SAFETY: the bytes come from `precompile_component` in this build.
    unsafe { Component::deserialize(&Engine::new(config)?, artifact!()) }
}
