//! A whole scenario file: the version, the scenario, and how it was being looked at.

use serde::{Deserialize, Serialize};

use super::fields::{Fields, if_any, list, map, number, text, texts};
use super::scenario::{
    self, blank, place_tree, places_tree, read_place, read_places, read_scenario, scenario_tree,
};
use super::{Read, parse};
use crate::manifest::Tree;
use crate::model::{Code, Diagnostic, Span};
use crate::simulation::{Place, Scenario};
use crate::view::FrameRequest;

pub(super) const FORMAT: u64 = 1;
const MARKER: &str = "skewlab";
const VIEW_KEYS: [&str; 8] =
    ["step", "view", "explain", "groupBy", "unfolded", "pages", "allWorkloads", "boxes"];
const LAST_STEP: u32 = u32::MAX;
const FIRST_TAB: &str = "cluster";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Document {
    pub scenario: Scenario,
    /// What the Compare tab sets beside it.
    pub pinned: Option<Scenario>,
    pub view: View,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct View {
    pub frame: FrameRequest,
    /// The stage's tab, in lower case.
    pub tab: String,
    /// The diagram's boxes, unless they follow the topology: `revision` or `label=KEY`.
    pub boxes: Option<String>,
}

impl Default for View {
    fn default() -> Self {
        let frame = FrameRequest { step: LAST_STEP, ..FrameRequest::default() };
        Self { frame, tab: FIRST_TAB.into(), boxes: None }
    }
}

/// Which of Skewlab's own files a text is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Scenario,
    Lesson,
}

impl Kind {
    /// `None` for manifests. It looks for the version's key without parsing, since a dump is large.
    pub fn of(text: &str) -> Option<Self> {
        let marked = |line: &str| {
            let (key, version) = line.get(..line.find(':')?).zip(line.split(':').nth(1))?;
            let version = version.trim_start().trim_start_matches(['"', '\'']);
            match key.trim_end().trim_matches('"') {
                _ if !version.starts_with(|c: char| c.is_ascii_digit()) => None,
                MARKER => Some(Self::Scenario),
                "lesson" => Some(Self::Lesson),
                _ => None,
            }
        };
        let text = text.trim_start_matches('\u{feff}');
        match text.trim_start().strip_prefix('{') {
            Some(json) => marked(json.trim_start()),
            None => text
                .split(['\n', '\r'])
                .filter(|line| line.starts_with(['s', 'l']))
                .find_map(marked),
        }
    }
}

pub(super) fn newer(what: &str, format: u64) -> Diagnostic {
    let message = format!(
        "This {what} is in format {format}, from a newer Skewlab. This one reads format {FORMAT}."
    );
    Diagnostic::error(Code::NewerFormat, message)
        .hint("Open it where it was made, or update Skewlab.")
}

impl Document {
    pub fn new(scenario: Scenario) -> Self {
        Self { scenario, pinned: None, view: View::default() }
    }

    pub fn read(text: &str) -> Read<Self> {
        let tree = parse(text)?;
        // Before the keys are checked, because a newer format may have others.
        match Fields(&tree).number_up_to(MARKER, u32::MAX.into())? {
            Some(FORMAT) => {}
            None | Some(0) => return Err(Fields(&tree).must_be(MARKER, "1, the file's format")),
            Some(format) => return Err(newer("scenario", format).into()),
        }
        let keys = [&[MARKER, "compare"][..], &scenario::KEYS, &VIEW_KEYS].concat();
        let fields = Fields::of(&tree, &keys)?;
        Ok(Self {
            scenario: scenario::lay_over(fields, blank())?,
            pinned: tree.get("compare").map(|tree| read_scenario(tree, blank())).transpose()?,
            view: read_view(fields)?,
        })
    }

    pub fn write(&self) -> String {
        super::write(&self.tree())
    }

    pub(super) fn tree(&self) -> Tree {
        let View { frame, tab, boxes } = &self.view;
        let FrameRequest { step, pod, group_by, unfolded, pages, all_workloads, all_rows: _ } =
            frame;
        let page = |(group, page): &(Place, u32)| {
            map(vec![("of", Some(place_tree(group))), ("number", Some(number((*page).into())))])
        };
        let mut tree = map(vec![
            (MARKER, Some(number(FORMAT))),
            ("step", (*step != LAST_STEP).then(|| number((*step).into()))),
            ("view", (tab != FIRST_TAB).then(|| text(tab))),
            ("explain", pod.as_deref().map(text)),
            ("groupBy", group_by.as_deref().map(texts)),
            ("unfolded", places_tree(unfolded)),
            ("pages", if_any(list(pages.iter().map(page).collect()))),
            ("allWorkloads", all_workloads.then(|| Tree::plain(true, Span::default()))),
            ("boxes", boxes.as_deref().map(text)),
        ]);
        tree.entries_mut().append(scenario_tree(&self.scenario).entries_mut());
        if let Some(pinned) = &self.pinned {
            tree.set(&["compare"], scenario_tree(pinned));
        }
        tree
    }
}

fn read_view(fields: Fields) -> Read<View> {
    let step = match fields.text("step")? {
        None | Some("last") => LAST_STEP,
        Some(step) => step.parse().map_err(|_| fields.must_be("step", "a number or last"))?,
    };
    let pages = fields.list("pages")?.unwrap_or_default();
    Ok(View {
        frame: FrameRequest {
            step,
            pod: fields.text("explain")?.map(Into::into),
            group_by: fields.texts("groupBy")?,
            unfolded: read_places(fields, "unfolded")?.unwrap_or_default(),
            pages: pages.iter().map(read_page).collect::<Result<_, _>>()?,
            all_workloads: fields.flag("allWorkloads")?.unwrap_or_default(),
            all_rows: false,
        },
        tab: fields.text("view")?.unwrap_or(FIRST_TAB).into(),
        boxes: fields.text("boxes")?.map(Into::into),
    })
}

fn read_page(tree: &Tree) -> Read<(Place, u32)> {
    let fields = Fields::of(tree, &["of", "number"])?;
    let group = tree.get("of").map(read_place).transpose()?;
    Ok((group.unwrap_or_default(), fields.number("number")?.unwrap_or_default()))
}
