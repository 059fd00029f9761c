//! The only code that touches the WIT bindings.

#![allow(unsafe_code)]

mod exported;
mod imported;
mod lowering;

wit_bindgen::generate!({ path: "../wit", world: "hostsense", ownership: Borrowing { duplicate_if_necessary: false } });

use exported::Component;
export!(Component);
