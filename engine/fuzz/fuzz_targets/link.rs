//! Any fragment, and any text inside a sound link, is opened or refused without a panic. What opens
//! is saved without loss, and can be shared.
#![no_main]

use skewlab::playground::sharing::{Answer, Content, Question, answer};

libfuzzer_sys::fuzz_target!(|text: &str| {
    answer(Question::OpenLink(text.into()));
    answer(Question::OpenLink(format!("1.{text}")));
    // Random bytes seldom pass a link's checksum, so what lies behind it is reached as a file.
    for file in [text.into(), format!("skewlab: 1\n{text}")] {
        let Answer::Opened(content) = answer(Question::OpenFile(file)) else { continue };
        if let Content::Scenario(document) = &content
            && let Answer::Saved { text, .. } = answer(Question::Save(document.clone()))
        {
            assert_eq!(answer(Question::OpenFile(text)), Answer::Opened(content.clone()));
        }
        answer(Question::Share(content));
    }
});
