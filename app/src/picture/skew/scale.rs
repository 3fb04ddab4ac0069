//! Turns a count of pods into a height in the chart.

/// Up to this many rows, each pod is a tile.
const MOST_ROWS: u32 = 5;
const FEWEST_ROWS: u32 = 4;
/// Under bars: the share of the height for what all domains have, and for the ghost on top.
const BAND: f64 = 0.22;

#[derive(Clone, Copy, PartialEq)]
pub struct Scale {
    pub has_tiles: bool,
    /// Bars leave out the count that every domain has, so that a skew of 1 in thousands still shows.
    pub base: u32,
    /// The share of the height that one pod takes.
    unit: f64,
}

impl Scale {
    /// `limit` is minimum + maxSkew. One that is far above the pods gets no room.
    pub fn new(minimum: u32, highest: u32, limit: Option<u32>) -> Self {
        if highest < MOST_ROWS {
            let rows = (highest + 1).max(limit.filter(|limit| *limit <= MOST_ROWS).unwrap_or(0));
            return Self { has_tiles: true, base: 0, unit: 1.0 / f64::from(rows.max(FEWEST_ROWS)) };
        }
        let top = highest.max(limit.filter(|limit| *limit <= 2 * highest).unwrap_or(0));
        let room = 1.0 - BAND - if minimum > 0 { BAND } else { 0.0 };
        let unit = room / f64::from(top.saturating_sub(minimum).max(1));
        Self { has_tiles: false, base: minimum, unit: unit.min(BAND) }
    }

    /// From 0 at the floor to 1 at the top.
    pub fn height(self, pods: u32) -> f64 {
        let plinth = if self.base > 0 { BAND } else { 0.0 };
        plinth + f64::from(pods.saturating_sub(self.base)) * self.unit
    }

    pub fn tile_height(self) -> f64 {
        if self.has_tiles { self.unit } else { BAND }
    }
}
