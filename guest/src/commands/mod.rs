//! The calls that do more than report facts.

pub mod ask;
pub mod check;
pub mod hook;
pub mod is;
pub mod pack;
pub mod profiles;
mod reads;
pub mod record;
pub mod spawn;
pub mod vet;

use crate::facts::Facts;
use crate::model::Inventory;

pub fn plugins(facts: &Facts) -> Inventory {
    facts.catalog().report(facts.client(), &facts.place())
}
