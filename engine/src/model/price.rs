//! What a machine costs.

use std::fmt;
use std::iter::Sum;
use std::ops::Add;

use serde::{Deserialize, Serialize};

/// Millionths of a dollar an hour, so that sums are exact.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Price(pub u64);

impl Price {
    const DOLLAR: u64 = 1_000_000;

    pub fn from_dollars(dollars: f64) -> Self {
        Self((dollars * Self::DOLLAR as f64).round() as u64)
    }

    pub fn dollars(self) -> f64 {
        self.0 as f64 / Self::DOLLAR as f64
    }
}

impl Add for Price {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl Sum for Price {
    fn sum<I: Iterator<Item = Self>>(prices: I) -> Self {
        prices.fold(Self::default(), Add::add)
    }
}

/// "$0.096/h", "$55.04/h", "$220/h".
impl fmt::Display for Price {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let rounded = |unit: u64| self.0.saturating_add(unit / 2) / unit;
        match (rounded(1000), rounded(10_000)) {
            (0 | 100_000.., _) => write!(out, "${}/h", rounded(Self::DOLLAR)),
            (mills @ ..1000, _) if mills % 10 != 0 => write!(out, "$0.{mills:03}/h"),
            (_, cents) => write!(out, "${}.{:02}/h", cents / 100, cents % 100),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_price_has_the_digits_that_matter() {
        let prices = [0.0, 0.096, 0.1, 0.9999, 1.536, 55.04, 220.16];
        assert_eq!(
            prices.map(|dollars| Price::from_dollars(dollars).to_string()),
            ["$0/h", "$0.096/h", "$0.10/h", "$1.00/h", "$1.54/h", "$55.04/h", "$220/h"]
        );
    }
}
