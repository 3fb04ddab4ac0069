//! Indexes in the order of what they stand for.

use std::cmp::Ordering;

/// An insertion moves no more indexes than this.
const LONGEST_RUN: usize = 512;

/// No run is empty.
#[derive(Clone, Default)]
pub struct Ranking {
    runs: Vec<Vec<u32>>,
}

/// A run, and a place in it.
pub type Place = (usize, usize);

impl Ranking {
    /// Where the sought index is or, failing that, where it belongs.
    pub fn search(&self, compare: &dyn Fn(usize) -> Ordering) -> Result<Place, Place> {
        let Some((_, earlier)) = self.runs.split_last() else { return Err((0, 0)) };
        let run = earlier.partition_point(|run| compare(run[run.len() - 1] as usize).is_lt());
        let found = self.runs[run].binary_search_by(|index| compare(*index as usize));
        found.map(|place| (run, place)).map_err(|place| (run, place))
    }

    pub fn at(&self, (run, place): Place) -> usize {
        self.runs[run][place] as usize
    }

    pub fn set(&mut self, (run, place): Place, index: usize) {
        self.runs[run][place] = index as u32;
    }

    pub fn insert(&mut self, (run, place): Place, index: usize) {
        if self.runs.is_empty() {
            self.runs.push(Vec::new());
        }
        self.runs[run].insert(place, index as u32);
        if self.runs[run].len() > LONGEST_RUN {
            let upper = self.runs[run].split_off(LONGEST_RUN / 2);
            self.runs.insert(run + 1, upper);
        }
    }

    pub fn remove(&mut self, (run, place): Place) -> usize {
        let index = self.runs[run].remove(place);
        if self.runs[run].is_empty() {
            self.runs.remove(run);
        }
        index as usize
    }

    pub fn onward_from(&self, (run, place): Place) -> Onward<'_> {
        Onward { runs: &self.runs[run..], place }
    }
}

#[derive(Clone)]
pub struct Onward<'a> {
    runs: &'a [Vec<u32>],
    place: usize,
}

impl Iterator for Onward<'_> {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        if self.place == self.runs.first()?.len() {
            (self.runs, self.place) = (&self.runs[1..], 0);
        }
        let index = self.runs.first()?[self.place];
        self.place += 1;
        Some(index as usize)
    }
}
