//! The only code that touches the WIT bindings.

#![allow(unsafe_code)]

mod exported;
mod imported;
mod lowering;
mod runtime;

wit_bindgen::generate!({ path: "../wit", world: "hostsense" });

use exported::Component;
export!(Component);
