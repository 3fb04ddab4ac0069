//! Any fragment, and any text inside a sound link, is opened or refused without a panic. What opens
//! is saved without loss, and can be shared.
#![no_main]

use skewlab::playground::Session;
use skewlab::playground::sharing::{
    Content, OpenFile, OpenLink, SECRETS_LEFT_OUT, Save, Share, ShareOptions,
};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut session = Session::default();
    _ = session.ask(OpenLink(text.into()));
    _ = session.ask(OpenLink(format!("1.{text}")));
    // Random bytes seldom pass a link's checksum, so what lies behind it is reached as a file.
    for file in [text.into(), format!("skewlab: 1\n{text}")] {
        let Ok(content) = session.ask(OpenFile(file)) else { continue };
        if let Content::Scenario(document) = &content {
            let saved = session.ask(Save(*document.clone())).unwrap();
            let lacks_secrets = saved.text.starts_with(SECRETS_LEFT_OUT);
            assert!(session.ask(OpenFile(saved.text)).unwrap() == content || lacks_secrets);
        }
        for as_written in [false, true] {
            _ = session
                .ask(Share(content.clone(), ShareOptions { as_written, replaces_names: true }));
        }
    }
});
