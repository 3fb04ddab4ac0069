//! Collects diagnostics, and leaves out repeats.

use super::{Code, Diagnostic, Severity};

/// Enough to show a fault that every pod of a dump repeats.
const MOST_REPEATS: usize = 5;
const MOST_OF_A_SEVERITY: usize = 200;

#[derive(Clone, Debug, Default)]
pub struct Diagnostics {
    kept: Vec<Diagnostic>,
    left_out: usize,
    fatal: bool,
}

impl Diagnostics {
    pub fn add(&mut self, new: Diagnostic) {
        let is_first_fatal = new.is_fatal() && !self.fatal;
        self.fatal |= new.is_fatal();
        if self.kept.iter().any(|held| says_the_same(held, &new)) {
            return;
        }
        let repeats = self.kept.iter().filter(|held| held.message == new.message).count();
        let peers = self.kept.iter().filter(|held| held.severity == new.severity).count();
        if is_first_fatal || repeats < MOST_REPEATS && peers < MOST_OF_A_SEVERITY {
            self.kept.push(new);
        } else {
            self.left_out += 1;
        }
    }

    pub fn absorb(&mut self, other: Self) {
        self.left_out += other.left_out;
        self.extend(other.kept);
    }

    /// Takes back the warnings and notes with this code.
    #[cfg(feature = "cli")]
    pub fn withdraw(&mut self, code: Code) {
        self.kept.retain(|held| held.code != code || held.severity == Severity::Error);
    }

    pub fn is_fatal(&self) -> bool {
        self.fatal
    }

    pub fn iter(&self) -> impl Iterator<Item = &Diagnostic> + Clone {
        self.kept.iter()
    }

    /// Whether one is fatal must stay as it is.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Diagnostic> {
        self.kept.iter_mut()
    }

    pub fn left_out(&self) -> usize {
        self.left_out
    }
}

/// A fault is shown at each place where it must be fixed. What Skewlab assumed or left out is said once.
fn says_the_same(held: &Diagnostic, new: &Diagnostic) -> bool {
    let is_remark = new.severity == Severity::Note
        || [Code::NotSimulated, Code::Prose, Code::Printout].contains(&new.code);
    held == new || is_remark && held.code == new.code && held.message == new.message
}

impl Extend<Diagnostic> for Diagnostics {
    fn extend<I: IntoIterator<Item = Diagnostic>>(&mut self, diagnostics: I) {
        diagnostics.into_iter().for_each(|diagnostic| self.add(diagnostic));
    }
}
