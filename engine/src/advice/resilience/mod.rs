//! What a placement withstands.

pub mod outage;
pub mod rehearsal;
pub mod survival;
