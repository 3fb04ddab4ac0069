//! What the page asks of the engine. Each request is one type, which names its reply's type.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{
    Session, advice, checklist, dump, lessons, offers, prompt, reference, resilience, run, sharing,
};
use crate::simulation::SharedText;

/// The reason for the user, if the engine will not do what was asked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Refusal(pub String);

pub trait Request: Into<AnyRequest> {
    type Reply: Serialize + DeserializeOwned;

    fn answer(self, session: &mut Session) -> Result<Self::Reply, Refusal>;

    /// Any manifests in it, so that a large text can travel apart from the rest.
    fn manifests_mut(&mut self) -> Option<&mut SharedText> {
        None
    }
}

macro_rules! any_request {
    ($($module:ident::$name:ident,)*) => {
        /// A request on its way to the worker.
        #[derive(Serialize, Deserialize)]
        pub enum AnyRequest {
            $($name(Box<$module::$name>),)*
        }

        $(impl From<$module::$name> for AnyRequest {
            fn from(request: $module::$name) -> Self {
                Self::$name(request.into())
            }
        })*

        impl AnyRequest {
            /// A `Result` of the request's own reply, as postcard bytes.
            pub fn answer(self, session: &mut Session) -> postcard::Result<Vec<u8>> {
                match self {
                    $(Self::$name(request) => postcard::to_allocvec(&request.answer(session)),)*
                }
            }

            pub fn manifests_mut(&mut self) -> Option<&mut SharedText> {
                match self {
                    $(Self::$name(request) => request.manifests_mut(),)*
                }
            }
        }
    };
}

any_request! {
    run::Load,
    run::Advance,
    run::GetFrame,
    run::GetCharts,
    run::Export,
    run::EditScenario,
    run::InspectNodes,
    run::InspectGroups,
    dump::ReadWorkload,
    dump::WriteObject,
    prompt::Prompt,
    prompt::Suggest,
    offers::GetOffers,
    reference::GetReference,
    advice::GetAdvice,
    advice::ApplyFix,
    checklist::GetChecklist,
    resilience::Analyse,
    resilience::GetFigures,
    resilience::DiffTexts,
    sharing::OpenLink,
    sharing::OpenFile,
    sharing::Save,
    sharing::Share,
    lessons::ReadGallery,
    lessons::OpenLesson,
    lessons::CheckPage,
    lessons::DraftLesson,
    lessons::WriteQuiz,
}
