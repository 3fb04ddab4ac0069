//! The keys of a scenario file, in format 1.

use serde::{Deserialize, Deserializer, Serialize};
use serde_with::skip_serializing_none;

use super::document::{FORMAT, MARKER, newer};
use super::expect::StoredExpect;
use super::scalars::{Boolean, Seed, WholeNumber, parse_scalar};
use super::scenario::{
    StoredAssume, StoredPin, StoredPlace, StoredTiming, loaded_list, stored_list,
};
use super::{Document, ParsedFile, Read, StageTab, StoredScenario, StoredView, blank};
use crate::simulation::Place;

/// Read before the other keys, because a newer format may have different ones.
#[derive(Deserialize)]
#[serde(expecting = "a map that starts with \"skewlab: 1\"")]
struct ScenarioFormat {
    skewlab: Option<WholeNumber>,
}

/// It repeats the keys of `StoredScenario`, because `flatten` would lose the line of an error.
#[skip_serializing_none]
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(super) struct ScenarioFile {
    skewlab: WholeNumber,
    step: Option<StoredStep>,
    view: Option<String>,
    explain: Option<String>,
    group_by: Option<Vec<String>>,
    unfolded: Option<Vec<StoredPlace>>,
    pages: Option<Vec<StoredGroupPage>>,
    all_workloads: Option<Boolean>,
    boxes: Option<String>,
    cluster: Option<String>,
    seed: Option<Seed>,
    timing: Option<StoredTiming>,
    assume: Option<StoredAssume>,
    manifests: Option<String>,
    commands: Option<Vec<String>>,
    expect: Option<StoredExpect>,
    pins: Option<Vec<StoredPin>>,
    vacant: Option<Vec<StoredPlace>>,
    nodes: Option<String>,
    compare: Option<StoredScenario>,
}

impl ScenarioFile {
    pub fn new(Document { scenario, pinned, view }: &Document) -> Self {
        let StoredView { step, pod, group_by, unfolded, pages, all_workloads, tab, boxes } = view;
        let scenario = StoredScenario::new(scenario);
        Self {
            skewlab: WholeNumber(FORMAT),
            step: (*step != StoredView::LAST_STEP).then_some(StoredStep(*step)),
            view: (*tab != StageTab::default()).then(|| tab.name().into()),
            explain: pod.clone(),
            group_by: group_by.clone(),
            unfolded: stored_list(unfolded),
            pages: stored_list(pages),
            all_workloads: all_workloads.then_some(Boolean(true)),
            boxes: boxes.clone(),
            cluster: scenario.cluster,
            seed: scenario.seed,
            timing: scenario.timing,
            assume: scenario.assume,
            manifests: scenario.manifests,
            commands: scenario.commands,
            expect: scenario.expect,
            pins: scenario.pins,
            vacant: scenario.vacant,
            nodes: scenario.nodes,
            compare: pinned.as_ref().map(StoredScenario::new),
        }
    }

    pub fn read(text: &str) -> Read<Document> {
        Self::decode(&ParsedFile::parse(text)?)
    }

    pub fn decode(parsed: &ParsedFile) -> Read<Document> {
        let root = parsed.root();
        match parsed.decode::<ScenarioFormat>()?.skewlab.map(|format| format.0) {
            Some(FORMAT) => {}
            None | Some(0) => return Err(root.must_be(MARKER, "1, the file's format")),
            Some(format) => return Err(newer("scenario", format.into()).into()),
        }
        let file: Self = parsed.decode()?;
        let Self {
            cluster,
            seed,
            timing,
            assume,
            manifests,
            commands,
            expect,
            pins,
            vacant,
            nodes,
            ..
        } = file;
        let scenario = StoredScenario {
            cluster,
            seed,
            timing,
            assume,
            manifests,
            commands,
            expect,
            pins,
            vacant,
            nodes,
        };
        let pinned = file.compare.map(|pinned| pinned.apply_to(blank(), root.key("compare")));
        Ok(Document {
            scenario: scenario.apply_to(blank(), root)?,
            pinned: pinned.transpose()?,
            view: StoredView {
                step: file.step.map_or(StoredView::LAST_STEP, |step| step.0),
                pod: file.explain,
                group_by: file.group_by,
                unfolded: loaded_list(file.unfolded.unwrap_or_default()),
                pages: loaded_list(file.pages.unwrap_or_default()),
                all_workloads: file.all_workloads.is_some_and(|all| all.0),
                tab: StageTab::from_name(&file.view.unwrap_or_default()),
                boxes: file.boxes,
            },
        })
    }
}

#[derive(Serialize)]
struct StoredStep(u32);

impl<'de> Deserialize<'de> for StoredStep {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        parse_scalar(deserializer, "a number or last", |word| match word {
            "last" => Some(Self(StoredView::LAST_STEP)),
            _ => word.parse().ok().map(Self),
        })
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a map with the keys of and number")]
struct StoredGroupPage {
    of: Option<StoredPlace>,
    number: Option<WholeNumber>,
}

impl From<&(Place, u32)> for StoredGroupPage {
    fn from((group, number): &(Place, u32)) -> Self {
        Self { of: Some(group.into()), number: Some(WholeNumber(*number)) }
    }
}

impl From<StoredGroupPage> for (Place, u32) {
    fn from(page: StoredGroupPage) -> Self {
        (page.of.unwrap_or_default().into(), page.number.map_or(0, |number| number.0))
    }
}
