use skewlab::playground::Scenario;
use skewlab::playground::sharing::{
    Content, Document, OpenFile, OpenLink, Share, ShareOptions, Shared,
};
use skewlab::playground::{Refusal, Request, Session};

pub const EXAMPLE: &str = include_str!("../../../static/example.yaml");

pub fn document(manifests: &str) -> Document {
    Document::new(Scenario::new(manifests))
}

pub fn ask<R: Request>(request: R) -> Result<R::Reply, String> {
    Session::default().ask(request).map_err(|Refusal(reason)| reason)
}

fn opened(request: impl Request<Reply = Content>) -> Result<Document, String> {
    match ask(request)? {
        Content::Scenario(document) => Ok(*document),
        lesson => panic!("not a scenario: {lesson:?}"),
    }
}

pub fn open_file(text: &str) -> Result<Document, String> {
    opened(OpenFile(text.into()))
}

pub fn open_link(link: &str) -> Result<Document, String> {
    opened(OpenLink(link.into()))
}

pub const AS_WRITTEN: ShareOptions = ShareOptions { as_written: true, replaces_names: false };

pub fn share(content: Content) -> Result<Shared, String> {
    ask(Share(content, AS_WRITTEN))
}

pub fn share_by_default(document: &Document) -> Result<Shared, String> {
    ask(Share(Content::Scenario(document.clone().into()), ShareOptions::default()))
}

/// All that a run gives but its diagnostics, whose lines move.
pub fn run_of(document: &Document) -> serde_json::Value {
    let (_, json, _) =
        crate::command_line::skewlab(&["run", "-", "--format=json"], document.write());
    let mut run: serde_json::Value = serde_json::from_str(&json).unwrap();
    assert_ne!(run["pods"], serde_json::json!([]), "{json}\n{}", document.scenario.manifests);
    run["diagnostics"].take();
    run
}

pub fn shared(document: &Document) -> Shared {
    share(Content::Scenario(document.clone().into())).unwrap()
}

pub fn fragment(document: &Document) -> String {
    shared(document).fragment.expect("it fits a link")
}

/// A fragment made as `docs/sharing.md` describes, by another zlib writer.
pub fn packed(bytes: &[u8]) -> String {
    use base64::Engine;
    let mut writer = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut writer, bytes).unwrap();
    let packed = base64::engine::general_purpose::URL_SAFE_NO_PAD.encode(writer.finish().unwrap());
    format!("1.{packed}")
}

/// Text that does not compress.
pub fn noise(characters: usize) -> String {
    let mut random = fastrand::Rng::with_seed(7);
    (0..characters).map(|_| random.alphanumeric()).collect()
}
