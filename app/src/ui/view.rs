//! One type for all that can be drawn.

use leptos::either::EitherOf6;
use leptos::prelude::{Mountable, Owner, Render, document, untrack};
use leptos::tachys::reactive_graph::OwnedView;
use leptos::tachys::view::keyed::{self, Keyed};
use send_wrapper::SendWrapper;

use super::source::Source;
use super::{Callback, Gather, Memo, RwSignal, Template, part};

pub struct View(Box<Kind>);

type Kind = EitherOf6<String, Vec<View>, Template, Live, OwnedView<View>, Rows>;
type Live = Box<dyn FnMut() -> View + Send>;
type Rows = Keyed<String, Vec<String>, String, fn(&String) -> String, DrawRow, fn(usize), View>;
type DrawRow = Box<dyn Fn(usize, String) -> (fn(usize), View)>;

/// A view in the document.
pub struct Shown {
    state: Box<<Kind as Render>::State>,
}

impl Render for View {
    type State = Shown;

    fn build(self) -> Shown {
        Shown { state: Box::new(self.0.build()) }
    }

    fn rebuild(self, shown: &mut Shown) {
        self.0.rebuild(&mut shown.state);
    }
}

macro_rules! mounted_as {
    ($holder:ty, $field:ident) => {
        impl Mountable for $holder {
            fn unmount(&mut self) {
                self.$field.unmount();
            }

            fn mount(&mut self, parent: &web_sys::Element, marker: Option<&web_sys::Node>) {
                self.$field.mount(parent, marker);
            }

            fn insert_before_this(&self, child: &mut dyn Mountable) -> bool {
                self.$field.insert_before_this(child)
            }

            fn elements(&self) -> Vec<web_sys::Element> {
                self.$field.elements()
            }
        }
    };
}

mounted_as!(Shown, state);
pub(super) use mounted_as;

impl View {
    fn new(kind: Kind) -> Self {
        Self(Box::new(kind))
    }

    fn live(draw: Callback<(), Self>) -> Self {
        let draw = SendWrapper::new(draw);
        Self::new(Kind::D(Box::new(move || draw.run(()))))
    }

    /// Its signals and its context end with it.
    pub(super) fn owned(parent: &Owner, draw: &dyn Fn() -> Self) -> Self {
        let owner = parent.child();
        Self::new(Kind::E(OwnedView::new_with_owner(owner.with(draw), owner)))
    }
}

impl Default for View {
    fn default() -> Self {
        Vec::new().into_view()
    }
}

impl From<Template> for View {
    fn from(template: Template) -> Self {
        Self::new(Kind::C(template))
    }
}

pub trait IntoView {
    fn into_view(self) -> View;
}

impl IntoView for View {
    fn into_view(self) -> View {
        self
    }
}

impl IntoView for String {
    fn into_view(self) -> View {
        View::new(Kind::A(self))
    }
}

impl IntoView for &str {
    fn into_view(self) -> View {
        self.to_owned().into_view()
    }
}

impl IntoView for Vec<View> {
    fn into_view(self) -> View {
        View::new(Kind::B(self))
    }
}

impl<V: IntoView> IntoView for Option<V> {
    fn into_view(self) -> View {
        self.map(V::into_view).unwrap_or_default()
    }
}

impl<V: IntoView, F: Fn() -> V + 'static> IntoView for F {
    fn into_view(self) -> View {
        View::live(Callback::new(move |()| self().into_view()))
    }
}

impl IntoView for Memo<String> {
    fn into_view(self) -> View {
        (move || self.get()).into_view()
    }
}

impl IntoView for RwSignal<String> {
    fn into_view(self) -> View {
        (move || self.get()).into_view()
    }
}

/// Views of items that are drawn once.
pub fn each<T, V: IntoView>(
    items: impl IntoIterator<Item = T>,
    mut draw: impl FnMut(T) -> V,
) -> Vec<View> {
    items.into_iter().map(|item| draw(item).into_view()).gather()
}

/// One view for each key, which lasts, and so keeps the focus, as long as the key is in the list.
/// Keys must be distinct.
pub fn keyed<T>(list: Memo<Vec<T>>, key: fn(&T) -> String, draw: fn(Memo<T>) -> View) -> View
where
    T: Clone + PartialEq + 'static,
{
    let keys = part(list, move |list| list.iter().map(key).gather());
    let draw_key = move |wanted: String| {
        // A row's effects may run once more after its item has left the list.
        let item = Memo::new(move |last| {
            let list = list.read();
            let item = list.iter().find(|item| key(item) == wanted).or(last);
            item.expect("a row is first drawn while its key is listed").clone()
        });
        // Made now, while the key is sure to be listed.
        item.read_untracked();
        draw(item)
    };
    by_key(keys, Callback::new(draw_key))
}

fn by_key(keys: Memo<Vec<String>>, draw: Callback<String, View>) -> View {
    let parent = Owner::current().unwrap_or_default();
    let rows = move || {
        let (parent, draw) = (parent.clone(), draw.clone());
        let row: DrawRow = Box::new(move |_, key| {
            (drop, View::owned(&parent, &|| untrack(|| draw.run(key.clone()))))
        });
        View::new(Kind::F(keyed::keyed(keys.get(), String::clone, row)))
    };
    rows.into_view()
}

/// The view lasts as long as the page.
pub fn mount_to_body(draw: fn() -> View) {
    _ = any_spawner::Executor::init_wasm_bindgen();
    let owner = Owner::new();
    owner.set();
    let mut shown = draw().build();
    shown.mount(&document().body().expect("the page has a body"), None);
    std::mem::forget((owner, shown));
}
