//! A file as a URL's fragment: `1.` and then its text, in zlib and unpadded base64url.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};

use super::Read;
use super::document::{FORMAT, newer};
use crate::model::{Code, Diagnostic};

/// The longest fragment that is written. Longer ones are read, but seldom survive being sent.
pub const MOST_CHARACTERS: usize = 32_000;
/// Of the text in a link.
pub const MOST_BYTES: usize = 2 << 20;

/// The fragment without its `#`, unless the text is too long for a link.
pub fn pack(text: &str) -> Option<String> {
    let packed = (text.len() <= MOST_BYTES).then(|| compress_to_vec_zlib(text.as_bytes(), 9))?;
    let fragment = format!("{FORMAT}.{}", URL_SAFE_NO_PAD.encode(packed));
    (fragment.len() <= MOST_CHARACTERS).then_some(fragment)
}

/// Takes a whole URL or just its fragment.
pub fn unpack(link: &str) -> Read<String> {
    let fragment = link.split_once('#').map_or(link, |(_, fragment)| fragment);
    if fragment.len() > 2 * MOST_BYTES {
        return Err(oversized());
    }
    // Mail wraps long lines, and a sentence leaves its punctuation at the end.
    let fragment: String = fragment.replace("%20", "").split_whitespace().collect();
    let (format, packed) = fragment.split_once('.').unwrap_or((&fragment, ""));
    match format.parse::<u64>() {
        Ok(format) if format == u64::from(FORMAT) => {
            inflate(packed.trim_end_matches(['.', ',', ')', '>', '=']))
        }
        Ok(format) if format > u64::from(FORMAT) && !packed.is_empty() => {
            Err(newer("link", format).into())
        }
        _ => Err(bad("This link holds no scenario: a Skewlab link has \"#1.\" in it.")),
    }
}

fn inflate(packed: &str) -> Read<String> {
    let damaged = || bad("This link is damaged: some of its characters were changed or lost.");
    // A link that is cut off can end within a byte. Whole groups of four always decode.
    let whole_groups = &packed.as_bytes()[..packed.len() / 4 * 4];
    let bytes = URL_SAFE_NO_PAD
        .decode(packed)
        .or_else(|_| URL_SAFE_NO_PAD.decode(whole_groups))
        .map_err(|_| damaged())?;
    match decompress_to_vec_zlib_with_limit(&bytes, MOST_BYTES).map_err(|error| error.status) {
        Ok(text) => String::from_utf8(text).map_err(|_| damaged()),
        Err(TINFLStatus::HasMoreOutput) => Err(oversized()),
        Err(TINFLStatus::FailedCannotMakeProgress | TINFLStatus::NeedsMoreInput) => {
            Err(bad("This link is cut off before its end, as happens in some mail and chat."))
        }
        Err(_) => Err(damaged()),
    }
}

fn bad(message: &str) -> Box<Diagnostic> {
    Diagnostic::error(Code::BadLink, message)
        .hint("Ask for it again, or for a scenario file.")
        .into()
}

fn oversized() -> Box<Diagnostic> {
    let message = format!("This link is too large: it unpacks to over {} MB.", MOST_BYTES >> 20);
    Diagnostic::error(Code::Limit, message).hint("Ask for a scenario file.").into()
}
