//! The only code that touches the WIT bindings.

#![allow(unsafe_code)]

mod exported;
#[cfg(feature = "extended")]
mod extended;
mod imported;
mod lowering;
mod memcmp;
#[cfg(feature = "extended")]
mod serving;

#[cfg(not(feature = "extended"))]
wit_bindgen::generate!({
    path: "../wit",
    world: "hostsense",
    ownership: Borrowing { duplicate_if_necessary: false },
});

#[cfg(feature = "extended")]
wit_bindgen::generate!({
    path: ["../wit", "../wit/extended"],
    world: "hostsense:extended/hostsense-extended",
    ownership: Borrowing { duplicate_if_necessary: false },
    generate_all,
});

use exported::Component;
export!(Component);
