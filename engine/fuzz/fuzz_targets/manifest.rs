//! Any text is read, started, completed and searched for Nodes without a panic.
#![no_main]

use skewlab::playground::{Edit, FrameRequest, Request, Scenario, Session};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut session = Session::default();
    session.answer(Request::Load(Scenario::new(text)));
    session.answer(Request::Frame(FrameRequest { step: 2, ..FrameRequest::default() }));
    for edit in [Edit::Complete, Edit::AdoptNodes] {
        session.answer(Request::Edit { scenario: Scenario::new(text), edit });
    }
});
