//! Amounts such as `500m`, `1.5Gi` and `2e9`.

use std::fmt;

const NANOS: i128 = 1_000_000_000;
/// Kubernetes caps amounts at the largest int64.
const CAP: i128 = i64::MAX as i128 * NANOS;
const BINARY: [&str; 6] = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
const DECIMAL: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
/// Digits past these only round up, and with these any scaling still fits an i128.
const SIGNIFICANT_DIGITS: u32 = 19;

/// In billionths, the finest step that Kubernetes keeps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Quantity(i128);

impl Quantity {
    pub const SYNTAX: &str = "quantities must match the regular expression \
        '^([+-]?[0-9.]+)([eEinumkKMGTP]*[-+]?[0-9]*)$'";

    /// The error is the API server's.
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
        let digits_end = unsigned.find(|c: char| !c.is_ascii_digit() && c != '.');
        let (number, suffix) = unsigned.split_at(digits_end.unwrap_or(unsigned.len()));
        let exponent = suffix.trim_start_matches(|c| "eEinumkKMGTP".contains(c));
        let exponent = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        if number.is_empty()
            || fraction.contains('.')
            || !exponent.bytes().all(|c| c.is_ascii_digit())
        {
            return Err(Self::SYNTAX);
        }
        let (doublings, tens) = scale_of(suffix).ok_or("unable to parse quantity's suffix")?;
        let (mantissa, dropped) = mantissa_of(whole, fraction);
        let nanos = times_ten_to(mantissa << doublings, tens + dropped + 9 - fraction.len() as i64);
        Ok(Self(if text.starts_with('-') { -nanos } else { nanos }))
    }

    pub const fn from_millis(millis: i64) -> Self {
        Self(millis as i128 * 1_000_000)
    }

    pub const fn from_units(units: i64) -> Self {
        Self(units as i128 * NANOS)
    }

    /// Rounded up.
    pub fn millis(self) -> i64 {
        self.in_steps_of(1_000_000)
    }

    /// Rounded up.
    pub fn units(self) -> i64 {
        self.in_steps_of(NANOS)
    }

    pub fn is_negative(self) -> bool {
        self.0 < 0
    }

    pub fn is_whole(self) -> bool {
        self.0 % NANOS == 0
    }

    pub fn plus(self, other: Self) -> Self {
        Self((self.0 + other.0).min(CAP))
    }

    fn in_steps_of(self, step: i128) -> i64 {
        (self.0 + step - 1).div_euclid(step).clamp(i64::MIN.into(), i64::MAX.into()) as i64
    }
}

/// A suffix as powers of two and of ten.
fn scale_of(suffix: &str) -> Option<(u32, i64)> {
    if let Some(index) = BINARY.iter().position(|known| *known == suffix) {
        return Some((10 * (index as u32 + 1), 0));
    }
    if let Some(index) = DECIMAL.iter().position(|known| *known == suffix) {
        return Some((0, 3 * index as i64 - 9));
    }
    Some((0, suffix.strip_prefix(['e', 'E'])?.parse::<i32>().ok()?.into()))
}

/// The digits as an integer, and how many were dropped from its end.
fn mantissa_of(whole: &str, fraction: &str) -> (i128, i64) {
    let (mut mantissa, mut dropped, mut inexact) = (0, 0, false);
    for digit in whole.bytes().chain(fraction.bytes()).map(|byte| i128::from(byte - b'0')) {
        if mantissa < 10i128.pow(SIGNIFICANT_DIGITS - 1) {
            mantissa = mantissa * 10 + digit;
        } else {
            dropped += 1;
            inexact |= digit != 0;
        }
    }
    (mantissa + i128::from(inexact), dropped)
}

/// Rounds up and stops at the cap.
fn times_ten_to(value: i128, power: i64) -> i128 {
    let factor = u32::try_from(power.abs()).ok().and_then(|power| 10i128.checked_pow(power));
    match factor {
        _ if value == 0 => 0,
        Some(factor) if power < 0 => ((value - 1) / factor + 1).min(CAP),
        None if power < 0 => 1,
        _ => factor.and_then(|factor| value.checked_mul(factor)).map_or(CAP, |all| all.min(CAP)),
    }
}

/// With the largest suffix that loses nothing.
impl fmt::Display for Quantity {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.0 == 0 {
            return out.write_str("0");
        }
        let binary = BINARY.iter().zip(1..).map(|(suffix, power)| (NANOS << (10 * power), suffix));
        let decimal = DECIMAL.iter().zip(0..).map(|(suffix, power)| (1000i128.pow(power), suffix));
        let exact = decimal.chain(binary).filter(|(step, _)| self.0 % step == 0);
        let (step, suffix) = exact.max().unwrap_or((1, &"n"));
        write!(out, "{}{suffix}", self.0 / step)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_each_notation() {
        let cases = [
            ("100m", 100, 1),
            ("0.5", 500, 1),
            (".5", 500, 1),
            ("+2", 2000, 2),
            ("1.5Gi", 1_610_612_736_000, 1_610_612_736),
            ("2e9", 2_000_000_000_000, 2_000_000_000),
            ("1E3", 1_000_000, 1000),
            ("6G", 6_000_000_000_000, 6_000_000_000),
            ("1n", 1, 1),
            ("1e-400", 1, 1),
            ("0e400", 0, 0),
            ("1e400", i64::MAX, i64::MAX),
            ("99999999999999999999999999999999999999999Ei", i64::MAX, i64::MAX),
        ];
        for (text, millis, units) in cases {
            let amount = Quantity::parse(text).unwrap();
            assert_eq!((amount.millis(), amount.units()), (millis, units), "{text}");
        }
    }

    #[test]
    fn refuses_what_the_api_server_refuses() {
        for text in ["", "1GB", "Gi", "1 Gi", "1.2.3", "1gi", "1,5"] {
            assert_eq!(Quantity::parse(text), Err(Quantity::SYNTAX), "{text}");
        }
        assert_eq!(Quantity::parse("1K"), Err("unable to parse quantity's suffix"));
    }

    #[test]
    fn prints_the_shortest_exact_form() {
        for (text, printed) in [("0.5", "500m"), ("2048Gi", "2Ti"), ("2e9", "2G"), ("-1", "-1")] {
            assert_eq!(Quantity::parse(text).unwrap().to_string(), printed);
        }
    }
}
