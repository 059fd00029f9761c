//! The code generated from the WIT package. None of it is public.

wasmtime::component::bindgen!({ path: "component/wit", world: "hostsense" });

pub use self::exports::hostsense::detect::api;
pub use self::hostsense::detect::{caller, env, fs, reports, session, tools};
