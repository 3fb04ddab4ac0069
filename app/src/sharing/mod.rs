//! Links, scenario files, autosave and the browser's history. The worker reads and writes them all.

mod autosave;
mod destination;
mod dialog;
mod document_state;
mod navigation;
mod recent;
mod saves;

use skewlab::playground::sharing::{Answer, Content, Question, Shared};
use skewlab::playground::{Request, Response};

pub use destination::{InitialContent, fragment};
pub use dialog::{ShareButton, ShareState};
pub use document_state::DocumentState;
pub use navigation::{LessonSource, Navigation};
pub use recent::RecentMenu;

use crate::engine::{Engine, EngineError};

/// The error is the reason, for the user.
async fn ask(engine: Engine, question: Question) -> Result<Answer, String> {
    match engine.ask(Request::Sharing(question.into())).await.map_err(EngineError::message)? {
        Response::Sharing(answer) => match *answer {
            Answer::Refused(reason) => Err(reason),
            answer => Ok(answer),
        },
        _ => Err(EngineError::Stopped.message()),
    }
}

/// Asks `OpenLink` or `OpenFile`.
pub async fn open(engine: Engine, question: Question) -> Result<Content, String> {
    match ask(engine, question).await? {
        Answer::Opened(content) => Ok(content),
        _ => Err(EngineError::Stopped.message()),
    }
}

pub async fn share(engine: Engine, content: Content) -> Result<Shared, String> {
    match ask(engine, Question::Share(content)).await? {
        Answer::Shared(shared) => Ok(shared),
        _ => Err(EngineError::Stopped.message()),
    }
}

/// The URL of a file beside the page, or with `""` of the page.
pub fn site_url(file: &str) -> String {
    crate::browser::asset_url(&format!("../{file}"))
}
