use skewlab::playground::Scenario;
use skewlab::playground::sharing::{Answer, Content, Document, Question, Shared, answer};

pub const EXAMPLE: &str = include_str!("../../../static/example.yaml");

pub fn document(manifests: &str) -> Document {
    Document::new(Scenario::new(manifests))
}

pub fn opened(question: Question) -> Result<Document, String> {
    match answer(question) {
        Answer::Opened(Content::Scenario(document)) => Ok(*document),
        Answer::Refused(reason) => Err(reason),
        other => panic!("neither a scenario nor a refusal: {other:?}"),
    }
}

pub fn open_file(text: &str) -> Result<Document, String> {
    opened(Question::OpenFile(text.into()))
}

pub fn open_link(link: &str) -> Result<Document, String> {
    opened(Question::OpenLink(link.into()))
}

pub fn share(content: Content) -> Result<Shared, String> {
    match answer(Question::Share(content)) {
        Answer::Shared(shared) => Ok(shared),
        Answer::Refused(reason) => Err(reason),
        other => panic!("neither shared nor a refusal: {other:?}"),
    }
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
