//! What a run needs of a command language.

use crate::cluster::Cluster;
use crate::controllers::{ActionKind, ControlPlane, StepDescription};
use crate::manifest::{Locator, Options};
use crate::model::{Diagnostics, Source};

/// Gives command lines their meaning.
#[derive(Clone, Copy)]
pub struct Interpreter {
    /// The command on one line.
    pub title: fn(&str) -> String,
    /// Checks a command and finds the objects that it names. Nothing changes yet.
    pub prepare: fn(&str, &Cluster) -> Result<PreparedCommand, CommandError>,
}

pub enum PreparedCommand {
    /// It only reads, so a run has nothing to do for it.
    Query,
    Update(Update),
}

/// Makes a command's own change. What follows from it is the controllers' work.
pub type Update = Box<dyn FnOnce(CommandContext) -> Result<StepDescription, CommandError>>;

/// What a command may change. All but `plane` are for reading the manifests that come with it.
pub struct CommandContext<'a> {
    pub plane: &'a mut ControlPlane,
    pub source: Source,
    pub options: Options,
    pub locator: &'a mut Locator,
    pub diagnostics: &'a mut Diagnostics,
}

#[derive(Clone, Debug, PartialEq)]
pub struct CommandError {
    pub message: String,
    /// Whole lines to run instead.
    pub suggestions: Vec<String>,
}

impl CommandError {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), suggestions: Vec::new() }
    }
}

impl PreparedCommand {
    pub(super) fn perform(self, context: CommandContext) -> Result<StepDescription, CommandError> {
        match self {
            Self::Query => {
                Ok(StepDescription::new(ActionKind::Command, "", "This only reads the cluster."))
            }
            Self::Update(update) => update(context),
        }
    }
}
