//! Any line is answered at the prompt, and run as a command, without a panic.
#![no_main]

use skewlab::playground::{Request, Scenario, Session};

libfuzzer_sys::fuzz_target!(|line: &str| {
    let scenario = Scenario::new(include_str!("../../tests/same_steps.yaml"));
    let mut session = Session::default();
    session.answer(Request::Load(Scenario { commands: vec![line.into()], ..scenario }));
    session.answer(Request::Prompt { step: 12, line: line.into() });
    session.answer(Request::Suggest { step: 12, line: line.into() });
});
