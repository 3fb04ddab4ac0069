//! Links, scenario files, autosave and the browser's history.

mod autosave;
mod destination;
mod dialog;
mod document_state;
mod history_state;
mod navigation;
mod recent;
mod saves;

pub use destination::{InitialContent, LessonSource, fragment};
pub use dialog::{ShareButton, ShareDialog, ShareState};
pub use document_state::DocumentState;
pub use navigation::Navigation;
pub use recent::{AutosaveWarning, RecentItems};

/// The URL of a file beside the page, or with `""` of the page.
pub fn site_url(file: &str) -> String {
    crate::browser::asset_url(&format!("../{file}"))
}
