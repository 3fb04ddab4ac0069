//! Text to model, with diagnostics beside the result.

mod complete;
mod decode;
pub mod essentials;
pub mod in_text;
mod indentation;
mod kinds;
pub mod limits;
mod locator;
mod namespace;
mod number;
mod reader;
mod references;
mod removal;
mod repair;
pub mod replace;
pub mod rewrite;
mod schema;
mod shape;
mod skipped;
pub mod splice;
pub mod syntax;
mod template_hash;
mod tree;

pub use decode::pre_stop_seconds;
pub use locator::Locator;
pub use references::check_references;
pub use skipped::without_skipped;
pub use tree::*;

use std::borrow::Cow;
use std::sync::Arc;

use crate::model::{CheckAnnotations, Diagnostic, Diagnostics, Objects, Source, Span, Text};

/// Dumps all that a placement depends on. kubectl refuses the whole line for one kind that the
/// cluster lacks, so custom kinds are added only if it lists them.
pub const DUMP_COMMAND: &str = "kubectl get nodes,namespaces,pods,services,deployments,replicasets,\
    replicationcontrollers,statefulsets,daemonsets,jobs,hpa,pdb,priorityclasses,limitranges,\
    resourcequotas,runtimeclasses,pv,pvc,storageclasses,csinodes\
    $(kubectl api-resources -o name | grep -xE \
    -e '(leaderworkersets|jobsets|rayclusters|podgroups)[.].*' \
    -e '.*jobs.(kubeflow.org|batch.volcano.sh)' \
    -e '(.*queues|resourceflavors|topologies|workloadpriorityclasses).kueue.x-k8s.io' \
    -e nodepools.karpenter.sh \
    -e scaledobjects.keda.sh \
    | sed 's/^/,/' | tr -d '\\n') -A -o json > cluster.json";

/// Stands for a value that is not passed on.
pub const LEFT_OUT: &str = "left-out";

#[derive(Clone, Copy, Default)]
pub struct Options {
    /// Completes fragments as StatefulSets, not Deployments.
    pub as_stateful_set: bool,
    /// Replaces a fragment's replica count, and multiplies a lone Pod.
    pub replicas: Option<u32>,
    /// No other text brings pods, so a scheduler configuration alone gets some.
    pub is_whole_input: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Reading {
    pub objects: Objects,
    /// The documents, without the prompts, fences and prose around them.
    pub documents: Vec<Span>,
    pub rewrites: Vec<Rewrite>,
    /// Objects that were made up and stand for no text.
    pub additions: Vec<Tree>,
    /// The replica count of the first fragment.
    pub fragment_replicas: Option<u32>,
    pub lone_pod: bool,
    pub check_annotations: Vec<CheckAnnotations>,
    /// What the decoders read of each whole object. Only a recording reader fills it.
    parts_read: Vec<Tree>,
}

/// Text that was simulated as other objects than it spells.
#[derive(Clone, Debug)]
pub struct Rewrite {
    pub span: Span,
    pub in_list: bool,
    /// It is an object of a known kind, so its own lines can be repaired.
    pub is_known: bool,
    pub objects: Vec<Tree>,
}

/// Tidies a text and reads it. Spans point into the tidy text, which `locator` keeps.
pub fn read(
    text: impl Into<Arc<String>>,
    source: Source,
    options: Options,
    locator: &mut Locator,
    diagnostics: &mut Diagnostics,
) -> Reading {
    read_in(None, text, source, options, locator, diagnostics)
}

/// As `read`, with the namespace that `kubectl -n` gives.
pub fn read_in(
    namespace: Option<Text>,
    text: impl Into<Arc<String>>,
    source: Source,
    options: Options,
    locator: &mut Locator,
    diagnostics: &mut Diagnostics,
) -> Reading {
    let mut text: Arc<String> = text.into();
    if text.len() > limits::INPUT_BYTES {
        diagnostics.add(Diagnostic::past_limit("MB of input", limits::INPUT_BYTES >> 20));
        return Reading::default();
    }
    if let Cow::Owned(tidied) = syntax::tidy(&text, source, diagnostics) {
        text = tidied.into();
    }
    let mut reader = reader::Reader::new(options);
    reader.namespace = namespace;
    syntax::read(&text, source, diagnostics, &mut |piece, diagnostics| {
        reader.take(piece, diagnostics)
    });
    indentation::find_causes(&text, source, diagnostics);
    locator.add(source, text);
    reader.finish(diagnostics)
}
