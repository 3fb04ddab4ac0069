//! Any text is read, started, completed and searched for Nodes without a panic.
#![no_main]

use skewlab::playground::*;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut session = Session::default();
    _ = session.ask(Load(Scenario::new(text)));
    _ = session.ask(GetFrame(FrameRequest { step: 2, ..FrameRequest::default() }));
    for edit in [Edit::Complete, Edit::AdoptNodes] {
        _ = session.ask(EditScenario { scenario: Scenario::new(text), edit });
    }
});
