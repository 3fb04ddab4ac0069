//! Takes the richest level of detail at which the whole cluster is in sight.
//!
//! The levels differ only in their styles, so each can be tried and measured before the browser paints.

use leptos::html;
use leptos::prelude::*;
use web_sys::HtmlElement;

use crate::browser::{find_all, on_resize};
use crate::state::{Detail, DisplayOptions, RunState, Viewpoint};

/// A sentence that wraps changes the room by less than this, and should not change the level.
const SLACK_PX: i32 = 80;
/// Under the drawing, as in `picture.css`.
const PADDING_PX: i32 = 4;

/// From the richest to the plainest. The chart goes before the pods do.
const LEVELS: [Level; 8] = [
    Level::with_chart(Detail::Cards),
    Level::with_chart(Detail::Compact),
    Level::with_chart(Detail::Dots),
    Level::without_chart(Detail::Cards),
    Level::without_chart(Detail::Compact),
    Level::without_chart(Detail::Dots),
    Level::with_chart(Detail::Heat),
    Level::without_chart(Detail::Heat),
];

#[derive(Clone, Copy, PartialEq)]
struct Level {
    /// Only a phone's styles heed it.
    hides_chart: bool,
    detail: Detail,
}

impl Level {
    const fn with_chart(detail: Detail) -> Self {
        Self { hides_chart: false, detail }
    }

    const fn without_chart(detail: Detail) -> Self {
        Self { hides_chart: true, detail }
    }
}

#[derive(Clone, Copy)]
struct Fit {
    level: Level,
    /// The room when that level was taken.
    width: i32,
    height: i32,
}

pub fn keep_fitted(scroller: NodeRef<html::Div>) {
    let options = expect_context::<DisplayOptions>();
    let (run, view) = (expect_context::<RunState>(), expect_context::<Viewpoint>());
    // Within a run the level only gets plainer, so that the picture does not change back and forth.
    let last = StoredValue::new(None::<Fit>);
    let refit = move || {
        let Some(scroller) = scroller.try_get_untracked().flatten() else { return };
        let is_folded = view.frame.read_untracked().heat_range.is_some();
        let is_zoomed = options.zoom_percent.get_untracked() > 100;
        match options.detail.get_untracked() {
            Some(detail) => draw_at(&scroller, Level::with_chart(detail)),
            None if is_folded || is_zoomed => draw_at(&scroller, Level::with_chart(Detail::Cards)),
            None => last.update_value(|last| *last = Some(fit(&scroller, *last))),
        }
    };
    let grouping = Memo::new(move |_| view.frame.read().group_by.clone());
    // A new run's first frame comes after its outline, and is the one to measure afresh.
    let is_afresh = StoredValue::new(true);
    Effect::new(move || {
        run.outline.track();
        is_afresh.set_value(true);
    });
    Effect::new(move || {
        view.frame.track();
        if is_afresh.try_update_value(std::mem::take) == Some(true) {
            last.set_value(None);
        }
        request_animation_frame(refit);
    });
    Effect::new(move || {
        _ = (grouping.get(), options.detail.get(), options.zoom_percent.get());
        _ = (options.resources.get(), options.regions.get(), options.scores.get());
        _ = (options.working.get(), options.constraint.get());
        last.set_value(None);
        request_animation_frame(refit);
    });
    Effect::new(move |_| on_resize(&*scroller.get()?, move || request_animation_frame(refit)));
}

fn fit(scroller: &HtmlElement, last: Option<Fit>) -> Fit {
    let (width, height) = (scroller.offset_width(), scroller.offset_height());
    let last = last.filter(|last| last.width == width && height < last.height + SLACK_PX);
    let fits = |level: &Level| {
        draw_at(scroller, *level);
        is_whole_in_sight(scroller)
    };
    let mut levels = LEVELS.into_iter().skip_while(|it| last.is_some_and(|last| *it != last.level));
    let level = levels.find(fits).unwrap_or(Level::with_chart(Detail::Heat));
    draw_at(scroller, level);
    last.filter(|last| last.level == level).unwrap_or(Fit { level, width, height })
}

/// By the layout alone. The scrolled size also has pods that are sliding in, and labels that stick out.
fn is_whole_in_sight(scroller: &HtmlElement) -> bool {
    let Some(cluster) = find_all(scroller, ".cluster").pop() else { return true };
    let (room, own) = (scroller.get_bounding_client_rect(), cluster.get_bounding_client_rect());
    let last_column = find_all(&cluster, ":scope > .members > .group").pop();
    own.bottom() + f64::from(scroller.scroll_top() + PADDING_PX) <= room.bottom() + 1.0
        && last_column.is_none_or(|it| it.get_bounding_client_rect().right() <= own.right() + 1.0)
}

fn draw_at(scroller: &HtmlElement, level: Level) {
    _ = scroller.set_attribute("data-detail", level.detail.name());
    _ = scroller.toggle_attribute_with_force("data-hides-chart", level.hides_chart);
}
