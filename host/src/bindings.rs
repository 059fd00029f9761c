//! The code generated from the WIT packages. None of it is public.

wasmtime::component::bindgen!({
    path: ["component/wit", "component/wit/extended"],
    world: "hostsense:extended/hostsense-extended",
});

pub use self::exports::hostsense::detect::api;
pub use self::hostsense::detect::{caller, env, fs, reports, session, tools};
pub use self::hostsense::extended::{clock, commands, files, markers, packing, processes};
