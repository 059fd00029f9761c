//! The calls that do more than report facts.

pub mod ask;
pub mod check;
pub mod reads;
pub mod spawn;
pub mod vet;
