//! A lesson for other people.

use super::Lesson;
use crate::model::{Code, Diagnostic};
use crate::stored::Read;
use crate::stored::privacy::{ShareOptions, Shared, share_lesson};

/// A page may quote a line that would be left out, and the lesson would then not open.
pub fn share(text: &str, options: ShareOptions) -> Read<Shared> {
    let shared = share_lesson(text, options)?;
    if shared.note.is_some() && Lesson::read(&shared.file).is_err() && Lesson::read(text).is_ok() {
        let message = "A page quotes a line that has no bearing on the run, and would be left out.";
        return Err(Diagnostic::error(Code::Secret, message).hint("Share it as written.").into());
    }
    Ok(shared)
}
