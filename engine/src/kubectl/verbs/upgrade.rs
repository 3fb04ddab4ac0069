//! `upgrade`, which stands for a cloud's command to upgrade a node pool.

use super::{Checked, description, update};
use crate::cluster::Cluster;
use crate::controllers::{PoolUpgradeController, UpgradeSettings};
use crate::kubectl::targets::Targets;
use crate::kubectl::{CommandError, CommandLine};
use crate::simulation::Update;

const MOST_NODES: usize = 1000;

pub fn upgrade(words: &[&str], line: &CommandLine, cluster: &Cluster) -> Checked<Update> {
    let nodes = Targets::of_nodes(words, line, cluster).nodes(cluster)?;
    let count = |flag: &str, default| {
        usize::try_from(line.integer(flag)?.unwrap_or(default))
            .map_err(|_| CommandError::new(format!("--{flag} must be 0 or more.")))
    };
    let (max_surge, max_unavailable) = (count("max-surge", 1)?, count("max-unavailable", 0)?);
    if max_surge == 0 && max_unavailable == 0 {
        return Err(CommandError::new("--max-surge and --max-unavailable cannot both be 0."));
    }
    if nodes.len() > MOST_NODES {
        let message =
            format!("An upgrade takes at most {MOST_NODES} nodes. Choose a pool with -l.");
        return Err(CommandError::new(message));
    }
    let summary = format!(
        "Each node is drained, deleted and replaced by a new one, which takes a minute to boot. \
        At a time, the pool has at most {max_surge} more and {max_unavailable} fewer."
    );
    update(move |plane| {
        plane.call(|controller: &mut PoolUpgradeController, context| {
            controller.begin(
                &context.cluster,
                nodes,
                UpgradeSettings { max_surge, max_unavailable },
            )
        });
        description(summary, Vec::new())
    })
}
