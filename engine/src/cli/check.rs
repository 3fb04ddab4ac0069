//! `skewlab check`.

use std::io::{self, Write};

#[derive(clap::Args)]
pub struct Arguments {}

pub fn execute(_: &Arguments, out: &mut dyn Write) -> (u8, io::Result<()>) {
    (2, writeln!(out, "Not built yet."))
}
