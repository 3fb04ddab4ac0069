//! The code of each diagnostic.

use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr};

/// Users see and type each name in kebab-case, so a name never changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Code {
    // Reading the input and running it.
    AllNodesScored,
    ArgoRollout,
    Assumed,
    BadCommand,
    BadLink,
    BadQuantity,
    DuplicateKey,
    DuplicateObject,
    DuplicateValue,
    Elision,
    EndlessCycle,
    Extenders,
    Fitted,
    Forbidden,
    HelmTemplate,
    InvalidValue,
    Limit,
    MissingObject,
    More,
    MultiAttach,
    NeverMatches,
    NewerFormat,
    NoBreakSpace,
    NoPods,
    NodesOnly,
    NodesUnused,
    NodesWithoutPods,
    NotSimulated,
    PinDoesNotFit,
    PodsRefused,
    Printout,
    Prose,
    ReportedCause,
    RequiredValue,
    Secret,
    Skipped,
    Syntax,
    UnknownField,
    UnknownKind,
    UnknownPreset,
    Unreadable,
    UnsupportedValue,
    WrongType,
    ZonalClaims,

    // Lints and diagnoses, which `docs/lints.md` describes.
    NoSelector,
    EmptySelector,
    SelectorMissesPods,
    MissingOnNodes,
    OneDomain,
    MaxSkewTooLarge,
    SelectorTooWide,
    PartlyLabelled,
    ReusedRackName,
    UnknownLabelKey,
    RedundantRule,
    NotACap,
    NoMatchLabelKeys,
    BlocksRollout,
    BlocksDrain,
    PendingInOutage,
    QuorumAtRisk,
    NoBudget,
    BudgetNeverAllows,
    BudgetsOverlap,
    TaintedDomain,
    CordonedDomain,
    DeadDomain,
    FullDomain,
    UnequippedDomain,
    UnselectedDomain,
    VolumeZone,
    PodAffinity,
    MinDomains,
    MissingLabel,
    RulesConflict,
    SchedulingGate,
    NoNodeFits,
    OldRevisionCounted,
    SoftRuleOutscored,
    DomainUnavailable,
    NeverRebalanced,
    OtherNamespace,
    NoCapacity,
}

impl Code {
    pub fn name(self) -> &'static str {
        self.into()
    }
}
