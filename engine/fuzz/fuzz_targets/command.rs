//! Any line is answered at the prompt, and run as a command, without a panic.
#![no_main]

use skewlab::playground::*;

libfuzzer_sys::fuzz_target!(|line: &str| {
    let scenario = Scenario::new(include_str!("../../tests/same_steps.yaml"));
    let mut session = Session::default();
    _ = session.ask(Load(Scenario { commands: vec![line.into()], ..scenario }));
    _ = session.ask(Prompt { step: 12, line: line.into() });
    _ = session.ask(Suggest { step: 12, line: line.into() });
});
