//! The count being pointed at, which lights the pods in it and the manifest lines behind it,
//! and what a lesson speaks of.

use leptos::ev;
use skewlab::playground::{DomainId, Location, PodView};

use crate::ui::*;

#[derive(Clone, Copy, PartialEq)]
enum Subject {
    Rule(u32),
    Domain(DomainId),
}

#[derive(Default)]
pub struct Taught {
    /// Of zones, racks, nodes and trays.
    pub names: Vec<String>,
    pub lines: Option<Location>,
}

#[derive(Clone, Copy, Default)]
pub struct Spotlight {
    pointed: RwSignal<Option<Subject>>,
    pub taught: RwSignal<Taught>,
    /// Where the user asked to go, until that text's editor has gone there.
    pub destination: RwSignal<Option<Location>>,
}

impl Spotlight {
    /// Whether a lesson speaks of the part of the picture that has this name.
    pub fn teaches(name: &str) -> impl Fn() -> bool + use<> {
        let (taught, name) = (expect_context::<Self>().taught, name.to_owned());
        move || taught.read().names.contains(&name)
    }

    /// Attributes for an element that stands for one count.
    pub fn on_domain(self, domain: DomainId) -> Vec<Attribute> {
        self.on(Subject::Domain(domain))
    }

    /// Attributes for an element that stands for all the counts of a rule.
    pub fn on_rule(self, rule: u32) -> Vec<Attribute> {
        self.on(Subject::Rule(rule))
    }

    /// An index into `Frame::rules`.
    pub fn rule(self) -> Option<u32> {
        Some(match self.pointed.get()? {
            Subject::Rule(rule) => rule,
            Subject::Domain(domain) => domain.rule,
        })
    }

    /// Whether the pod is in the count, if one is pointed at.
    pub fn lights(self, pod: &PodView) -> Option<bool> {
        Some(match self.pointed.get()? {
            Subject::Rule(rule) => pod.counted_in.iter().any(|domain| domain.rule == rule),
            Subject::Domain(domain) => pod.counted_in.contains(&domain),
        })
    }

    fn on(self, subject: Subject) -> Vec<Attribute> {
        let show = move || self.pointed.set(Some(subject));
        let hide = move || {
            self.pointed.maybe_update(|current| current.take_if(|it| *it == subject).is_some());
        };
        // An element that is removed under the pointer gets no leave event.
        on_cleanup(hide);
        vec![
            Attribute::on(ev::pointerenter, move |_| show()),
            Attribute::on(ev::pointerleave, move |_| hide()),
            Attribute::on(ev::focus, move |_| show()),
            Attribute::on(ev::blur, move |_| hide()),
        ]
    }
}
