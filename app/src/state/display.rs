//! How the user wants the picture drawn. None of it is part of a scenario.

use leptos::prelude::*;
use skewlab::playground::{ConstraintView, Frame};

/// From the richest to the plainest.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    Cards,
    Compact,
    Dots,
    Heat,
}

impl Detail {
    pub const ALL: [Self; 4] = [Self::Cards, Self::Compact, Self::Dots, Self::Heat];

    /// The value of `data-detail` in the styles.
    pub fn name(self) -> &'static str {
        match self {
            Self::Cards => "cards",
            Self::Compact => "compact",
            Self::Dots => "dots",
            Self::Heat => "heat",
        }
    }
}

/// Names a constraint across steps. Kubernetes allows one of each pair in a pod.
#[derive(Clone, PartialEq)]
pub struct ConstraintKey {
    topology_key: String,
    hard: bool,
}

impl ConstraintKey {
    pub fn of(constraint: &ConstraintView) -> Self {
        Self { topology_key: constraint.key.clone(), hard: constraint.hard }
    }
}

#[derive(Clone, Copy)]
pub struct DisplayOptions {
    /// `None` takes the richest that fits.
    pub detail: RwSignal<Option<Detail>>,
    pub zoom_percent: RwSignal<u32>,
    /// `None` takes the frame's leading one.
    pub constraint: RwSignal<Option<ConstraintKey>>,
    /// Each is drawn even if the scenario does not use it.
    pub resources: RwSignal<bool>,
    pub regions: RwSignal<bool>,
    pub scores: RwSignal<bool>,
    /// The filter, score and tie tables are open.
    pub working: RwSignal<bool>,
}

impl Default for DisplayOptions {
    fn default() -> Self {
        Self {
            detail: RwSignal::default(),
            zoom_percent: RwSignal::new(100),
            constraint: RwSignal::default(),
            resources: RwSignal::default(),
            regions: RwSignal::default(),
            scores: RwSignal::default(),
            working: RwSignal::default(),
        }
    }
}

impl DisplayOptions {
    /// An index into `Frame::constraints`.
    pub fn shown_constraint(self, frame: &Frame) -> u32 {
        let chosen = self.constraint.get();
        let is_chosen = |constraint| Some(ConstraintKey::of(constraint)) == chosen;
        let index = frame.constraints.iter().position(is_chosen);
        index.map_or(frame.leading_constraint, |index| index as u32)
    }
}
