//! `no-request-to-measure`: an autoscaler aims at a share of a request that the pods lack. It is a note,
//! since a LimitRange that is not in the input may add the request.

use super::prelude::*;
use crate::model::Code;

pub fn check(context: &LintContext, _: &DisruptionChecks) -> Option<Finding> {
    let resource = context.cluster.unmeasured_resource(context.id)?;
    let title = format!("the autoscaler of {} has nothing to measure", context.name());
    let reason = format!(
        "Its target is a share of the {resource} request. A container has none, so no load changes the count."
    );
    let finding = Finding::note(Code::NoRequestToMeasure, title, reason)
        .hint(format!("Give every container a {resource} request."));
    Some(finding.at(context.lines.resources))
}
