//! The count being pointed at, which lights the pods in it and the manifest lines behind it,
//! and what a lesson speaks of.

use leptos::attr::Attribute;
use leptos::prelude::*;
use skewlab::playground::{DomainId, Location, PodView};

#[derive(Clone, Copy, PartialEq)]
enum PointedCount {
    Constraint(u32),
    Domain(DomainId),
}

#[derive(Default)]
pub struct LessonHighlight {
    /// Of zones, racks, nodes and trays.
    pub names: Vec<String>,
    pub lines: Option<Location>,
    /// They would give away the answer to the open question.
    pub hides_problems: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Highlights {
    pointed: RwSignal<Option<PointedCount>>,
    pub in_lesson: RwSignal<LessonHighlight>,
    /// Where the user asked to go, until that text's editor has gone there.
    pub destination: RwSignal<Option<Location>>,
    /// The editor shows one object of a dump, whose lines have other numbers than in the whole text.
    pub is_renumbered: RwSignal<bool>,
}

impl Highlights {
    /// Whether a lesson speaks of the part of the picture that has this name.
    pub fn is_in_lesson(name: &str) -> impl Fn() -> bool + use<> {
        let (in_lesson, name) = (expect_context::<Self>().in_lesson, name.to_owned());
        move || in_lesson.read().names.contains(&name)
    }

    /// Attributes for an element that stands for one count.
    pub fn on_domain(self, domain: DomainId) -> impl Attribute {
        self.on(PointedCount::Domain(domain))
    }

    /// Attributes for an element that stands for all the counts of a constraint.
    pub fn on_constraint(self, constraint: u32) -> impl Attribute {
        self.on(PointedCount::Constraint(constraint))
    }

    /// An index into `Frame::constraints`.
    pub fn constraint(self) -> Option<u32> {
        Some(match self.pointed.get()? {
            PointedCount::Constraint(constraint) => constraint,
            PointedCount::Domain(domain) => domain.constraint,
        })
    }

    /// Whether the pod is in the count, if one is pointed at.
    pub fn lights(self, pod: &PodView) -> Option<bool> {
        Some(match self.pointed.get()? {
            PointedCount::Constraint(constraint) => {
                pod.counted_in.iter().any(|domain| domain.constraint == constraint)
            }
            PointedCount::Domain(domain) => pod.counted_in.contains(&domain),
        })
    }

    fn on(self, count: PointedCount) -> impl Attribute {
        let show = move || self.pointed.set(Some(count));
        let hide = move || {
            self.pointed.maybe_update(|current| current.take_if(|it| *it == count).is_some());
        };
        // An element that is removed under the pointer gets no leave event.
        on_cleanup(hide);
        view! {
            <{..}
                on:pointerenter=move |_| show()
                on:pointerleave=move |_| hide()
                on:focus=move |_| show()
                on:blur=move |_| hide()
            />
        }
    }
}
