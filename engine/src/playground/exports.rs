use super::*;
use crate::simulation::{Replay, Run};
pub fn export(
    _: &Run,
    _: &mut Replay,
    _: &FrameRequest,
    _: ExportFormat,
    _: &DiagramGrouping,
) -> String {
    String::new()
}
