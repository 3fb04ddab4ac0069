//! The counted pods that stand over each domain, so that skew is a height.

use super::canvas::*;
use super::legend::Legend;
use super::snapshot::{Snapshot, Tile};
use crate::view::{ConstraintView, Domain, Working};

/// To the right of the domains, for the names of the lines.
pub const GUTTER: i32 = 104;
/// Taller columns are drawn as bars.
const MOST_STACKED: u32 = 5;
const PITCH: i32 = 26;
const SIDE: i32 = 22;
const BAR_HEIGHT: i32 = 78;

/// The constraint that the manifests wrote, if its domains are the outermost tiles.
pub fn constraint(snapshot: &Snapshot) -> Option<&ConstraintView> {
    let frame = &snapshot.frame;
    let has_domains = snapshot.tiles.iter().any(|tile| tile.domain.is_some());
    (frame.constraints.get(frame.leading_constraint as usize))
        .filter(|constraint| !constraint.is_default && has_domains && snapshot.boxes.is_empty())
}

pub struct Columns {
    /// The most pods in a column or under a line.
    levels: u32,
}

impl Columns {
    pub fn new(snapshots: &[Snapshot]) -> Option<Self> {
        let levels = snapshots.iter().filter_map(|snapshot| {
            let (constraint, next) = (constraint(snapshot)?, snapshot.frame.incoming.is_some());
            let counts = snapshot.tiles.iter().filter_map(|tile| tile.domain.as_ref());
            let highest = counts.map(|domain| domain.count + u32::from(next)).max();
            highest.max(limit(constraint))
        });
        Some(Self { levels: levels.max()?.max(1) })
    }

    fn is_stacked(&self) -> bool {
        self.levels <= MOST_STACKED
    }

    pub fn height(&self) -> i32 {
        self.rise(self.levels) + if self.is_stacked() { 10 } else { PITCH + 4 }
    }

    fn rise(&self, pods: u32) -> i32 {
        match self.is_stacked() {
            true => pods as i32 * PITCH,
            false => (i64::from(pods) * i64::from(BAR_HEIGHT) / i64::from(self.levels)) as i32,
        }
    }

    /// `areas` are those of the snapshot's tiles, in one row that starts at `top`.
    pub fn draw(
        &self,
        canvas: &mut Canvas,
        legend: &Legend,
        of: &Snapshot,
        areas: &[Rect],
        top: i32,
    ) {
        let Some(constraint) = constraint(of) else { return };
        let (base, end) = (top - 4, WIDTH - MARGIN - GUTTER);
        let lower = base - self.rise(constraint.minimum);
        canvas.line(&format!("M{MARGIN} {lower}H{end}"), MUTED, "2 3");
        let name = format!("minimum: {}", constraint.minimum);
        canvas.text(&name, (end + 8, lower + 4), SMALL, MUTED);
        if let Some(limit) = limit(constraint) {
            let upper = base - self.rise(limit);
            canvas.line(&format!("M{MARGIN} {upper}H{end}"), RED, "6 3");
            let at = (end + 8, upper.min(lower - 14) + 4);
            canvas.text(&format!("+ maxSkew: {limit}"), at, SMALL, RED);
        }
        canvas.layer += 2;
        for (tile, area) in of.tiles.iter().zip(areas) {
            let Some(domain) = &tile.domain else { continue };
            let x = MARGIN + area.x + (area.width - SIDE) / 2;
            if domain.working == Working::NotCounted {
                canvas.text("not counted", (x + SIDE / 2, base - 8), SMALL.centred(), MUTED);
                continue;
            }
            self.draw_counted(canvas, legend, tile, domain.count, (x, base));
            let next = Rect::square(x, base - self.rise(domain.count) - PITCH + 2, SIDE);
            draw_next(canvas, legend, of, domain, next, area.width >= 130);
        }
        canvas.layer -= 2;
    }

    fn draw_counted(
        &self,
        canvas: &mut Canvas,
        legend: &Legend,
        tile: &Tile,
        count: u32,
        (x, base): (i32, i32),
    ) {
        let counted: Vec<_> = tile.pods.drawn.iter().filter(|token| token.is_counted).collect();
        if self.is_stacked() && counted.len() == count as usize {
            for (level, token) in (1..).zip(counted) {
                legend.draw_pod(canvas, token, Rect::square(x, base - level * PITCH + 2, SIDE));
            }
        } else {
            let colour = counted.first().map_or(SERIES[0], |token| legend.colour(&token.series));
            let height = self.rise(count);
            let bar = Rect { x, y: base - height, width: SIDE, height };
            canvas.rect(bar, 3, Paint::solid(colour, NONE));
            canvas.text(&count.to_string(), (x - 5, base - 5), STRONG.right(), INK);
        }
    }
}

fn limit(constraint: &ConstraintView) -> Option<u32> {
    constraint.hard.then(|| constraint.minimum.saturating_add(constraint.max_skew))
}

/// The pod being placed: solid where it goes, outlined where it could go, crossed out elsewhere.
fn draw_next(
    canvas: &mut Canvas,
    legend: &Legend,
    of: &Snapshot,
    domain: &Domain,
    area: Rect,
    has_room: bool,
) {
    let incoming = of.frame.incoming.as_ref();
    let Some(token) = of.tokens().find(|token| Some(&token.id) == incoming) else { return };
    let (note, is_allowed) = match (domain.working, &domain.obstacle) {
        (Working::Hard { result, passes: false, .. }, _) => (format!("skew {result}"), false),
        (_, Some(obstacle)) => (SMALL.shortened(obstacle, 84), false),
        (Working::Hard { result, .. }, None) => (format!("skew {result}"), true),
        _ => (String::new(), true),
    };
    let colour = if is_allowed { GREEN } else { RED };
    if domain.gains {
        legend.draw_pod(canvas, token, area);
    } else {
        canvas.rect(area, 6, Paint::dashed(PAPER, colour));
        let fits = STRONG.width(&token.badge) <= SIDE;
        let mark = if !is_allowed {
            "×"
        } else if fits {
            &token.badge
        } else {
            ""
        };
        canvas.text(mark, (area.x + SIDE / 2, area.y + 15), STRONG.centred(), colour);
    }
    if has_room && !note.is_empty() {
        // Beside a bar, a line may run through the note.
        let behind =
            Rect { x: area.x + SIDE + 3, y: area.y + 4, width: SMALL.width(&note), height: 14 };
        canvas.rect(behind, 0, Paint::solid(PAPER, NONE));
        canvas.text(&note, (area.x + SIDE + 6, area.y + 15), SMALL, colour);
    }
}
