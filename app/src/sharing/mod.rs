//! Links, scenario files, autosave and the browser's history. The worker reads and writes them all.

mod address;
mod arrival;
mod autosave;
mod dialog;
mod recent;
mod saves;
mod scene;

use skewlab::playground::sharing::{Answer, Content, Question, Shared};
use skewlab::playground::{Request, Response};

pub use address::{Address, LessonSource};
pub use arrival::{Start, fragment};
pub use dialog::{Share, ShareButton};
pub use recent::RecentMenu;
pub use scene::{Scene, Staging, TABS};

use crate::engine::{Engine, Failure};

/// The error is the reason, for the user.
async fn ask(engine: Engine, question: Question) -> Result<Answer, String> {
    match engine.ask(Request::Sharing(question.into())).await.map_err(Failure::message)? {
        Response::Sharing(answer) => match *answer {
            Answer::Refused(reason) => Err(reason),
            answer => Ok(answer),
        },
        _ => Err(Failure::Stopped.message()),
    }
}

/// Asks `OpenLink` or `OpenFile`.
pub async fn open(engine: Engine, question: Question) -> Result<Content, String> {
    match ask(engine, question).await? {
        Answer::Opened(content) => Ok(content),
        _ => Err(Failure::Stopped.message()),
    }
}

pub async fn share(engine: Engine, content: Content) -> Result<Shared, String> {
    match ask(engine, Question::Share(content)).await? {
        Answer::Shared(shared) => Ok(shared),
        _ => Err(Failure::Stopped.message()),
    }
}

/// The URL of a file beside the page, or with `""` of the page.
pub fn site_url(file: &str) -> String {
    crate::browser::asset_url(&format!("../{file}"))
}
