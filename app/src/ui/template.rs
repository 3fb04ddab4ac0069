//! An element as `view!` writes it: fixed HTML, and a filling for each `data-hole` in it.

use std::any::Any;

use js_sys::Map;
use leptos::prelude::{Mountable, Render, document};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{DocumentFragment, Element, HtmlTemplateElement};

use super::view::Shown;
use super::{Attribute, Gather, View};

pub struct Template(Box<Parts>);

struct Parts {
    /// From the program's source, and never from a user.
    html: &'static str,
    holes: Vec<Hole>,
}

enum Hole {
    Child(View),
    Element(Vec<Attribute>),
}

impl Template {
    pub fn new(html: &'static str) -> Self {
        Self(Box::new(Parts { html, holes: Vec::new() }))
    }

    pub fn child(mut self, view: View) -> Self {
        self.0.holes.push(Hole::Child(view));
        self
    }

    /// Begins the attributes of the next element that has a hole.
    pub fn element(mut self) -> Self {
        self.0.holes.push(Hole::Element(Vec::new()));
        self
    }

    pub fn with(mut self, attribute: Attribute) -> Self {
        if let Some(Hole::Element(attributes)) = self.0.holes.last_mut() {
            attributes.push(attribute);
        }
        self
    }

    pub fn with_all(self, attributes: Vec<Attribute>) -> Self {
        attributes.into_iter().fold(self, Self::with)
    }

    /// Templates of one outline can take over each other's elements.
    fn outline(&self) -> String {
        let mut outline = String::from(self.0.html);
        for hole in &self.0.holes {
            if let Hole::Element(attributes) = hole {
                attributes.iter().for_each(|attribute| outline += attribute.name());
            }
            outline.push(' ');
        }
        outline
    }
}

pub struct Stamped {
    outline: String,
    root: Element,
    holes: Vec<Filled>,
}

enum Filled {
    Child(Shown),
    /// With its effects and listeners.
    Element(Element, Vec<Box<dyn Any>>),
}

/// A copy of the HTML, which is parsed only once.
fn stamp(html: &'static str) -> Result<DocumentFragment, JsValue> {
    thread_local!(static PARSED: Map = Map::new());
    let key = JsValue::from(html.as_ptr().addr());
    let mut template: HtmlTemplateElement = PARSED.with(|parsed| parsed.get(&key)).unchecked_into();
    if template.is_undefined() {
        template = document().create_element("template")?.unchecked_into();
        template.set_inner_html(html);
        PARSED.with(|parsed| parsed.set(&key, &template));
    }
    Ok(document().import_node_with_deep(&template.content(), true)?.unchecked_into())
}

fn applied(attributes: Vec<Attribute>, element: &Element) -> Vec<Box<dyn Any>> {
    attributes.into_iter().filter_map(|attribute| attribute.apply(element)).gather()
}

fn fill(hole: Hole, element: Element) -> Option<Filled> {
    element.remove_attribute("data-hole").ok()?;
    Some(match hole {
        Hole::Element(attributes) => {
            Filled::Element(element.clone(), applied(attributes, &element))
        }
        Hole::Child(view) => {
            let mut shown = view.build();
            shown.mount(&element.parent_element()?, Some(&element));
            element.remove();
            Filled::Child(shown)
        }
    })
}

fn stamped(template: Template) -> Option<Stamped> {
    let (outline, copy) = (template.outline(), stamp(template.0.html).ok()?);
    let (places, mut holes) = (copy.query_selector_all("[data-hole]").ok()?, Vec::new());
    for hole in template.0.holes {
        holes.push(fill(hole, places.get(holes.len() as u32)?.unchecked_into())?);
    }
    let root = copy.first_element_child().filter(|_| copy.child_element_count() == 1)?;
    root.remove();
    Some(Stamped { outline, root, holes })
}

impl Render for Template {
    type State = Stamped;

    fn build(self) -> Stamped {
        stamped(self).expect("a view is HTML that the parser leaves as it is")
    }

    fn rebuild(self, old: &mut Stamped) {
        if self.outline() != old.outline {
            let mut new = self.build();
            old.insert_before_this(&mut new);
            old.unmount();
            *old = new;
            return;
        }
        for pair in self.0.holes.into_iter().zip(&mut old.holes) {
            match pair {
                (Hole::Child(view), Filled::Child(shown)) => view.rebuild(shown),
                (Hole::Element(attributes), Filled::Element(element, lasting)) => {
                    *lasting = applied(attributes, element);
                }
                _ => unreachable!("the outlines are the same"),
            }
        }
    }
}

super::view::mounted_as!(Stamped, root);
