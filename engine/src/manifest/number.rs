//! Numbers as YAML 1.1 spells them. No float is made: parsing and printing them takes large tables.

use std::fmt;

/// `f64::MAX` is 0.17976931348623157 × 10³⁰⁹. kubectl reads anything larger as text.
const LARGEST: (i64, &str) = (309, "17976931348623158");

/// 0.`digits` × 10^`magnitude`
pub struct Number {
    is_negative: bool,
    /// Without leading or trailing zeros.
    digits: String,
    magnitude: i64,
}

impl Number {
    pub fn parse(word: &str) -> Option<Self> {
        let plain = word.replace('_', "");
        let unsigned = plain.strip_prefix(['+', '-']).unwrap_or(&plain);
        let in_decimal = in_other_base(unsigned).map(|size| size.to_string());
        let decimal = in_decimal.as_deref().unwrap_or(unsigned);
        let (mantissa, exponent) = decimal.split_once(['e', 'E']).unwrap_or((decimal, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let all = [whole, fraction].concat();
        if all.is_empty() || !all.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let significant = all.trim_start_matches('0');
        let shift = significant.len() as i64 - fraction.len() as i64;
        let exponent = exponent.parse::<i64>().ok()?;
        let magnitude = if significant.is_empty() { 0 } else { exponent.saturating_add(shift) };
        let digits = significant.trim_end_matches('0');
        ((magnitude, digits) < LARGEST).then(|| Self {
            is_negative: plain.starts_with('-'),
            digits: digits.into(),
            magnitude,
        })
    }

    /// `3.0` counts, since it reaches the API server as `3`.
    pub fn integer(&self) -> Option<i64> {
        let zeros = u32::try_from(self.magnitude.checked_sub(self.digits.len() as i64)?).ok()?;
        let digits = if self.digits.is_empty() { 0 } else { self.digits.parse::<i64>().ok()? };
        let size = digits.checked_mul(10_i64.checked_pow(zeros)?)?;
        Some(if self.is_negative { -size } else { size })
    }
}

/// A leading zero means octal.
fn in_other_base(word: &str) -> Option<i64> {
    let (radix, digits) = match word.split_at_checked(2)? {
        ("0x", rest) => (16, rest),
        ("0o", rest) => (8, rest),
        ("0b", rest) => (2, rest),
        _ => (8, word.strip_prefix('0')?),
    };
    i64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with(['+', '-']))
}

/// As both JSON and YAML read it.
impl fmt::Display for Number {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if let Some(whole) = self.integer() {
            return write!(out, "{whole}");
        }
        let (sign, digits) = (if self.is_negative { "-" } else { "" }, &self.digits);
        match self.magnitude {
            point @ 1.. if point < digits.len() as i64 => {
                let (whole, fraction) = digits.split_at(point as usize);
                write!(out, "{sign}{whole}.{fraction}")
            }
            point @ -5..=0 => write!(out, "{sign}0.{}{digits}", "0".repeat(-point as usize)),
            point => write!(out, "{sign}0.{digits}e{point:+}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decimals_agree_with_the_standard_floats() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut numbers = 0;
        for _ in 0..200_000 {
            let letter = |_| char::from(*random.choice(b"11590000..eE+-").unwrap());
            let word: String = (0..7).map(letter).collect();
            if in_other_base(word.trim_start_matches(['+', '-'])).is_some() {
                continue;
            }
            let float = word.parse::<f64>().ok().filter(|float| float.is_finite());
            let written = Number::parse(&word).map(|number| number.to_string());
            assert_eq!(written.as_ref().map(|it| it.parse().unwrap()), float, "{word}");
            if let Some(written) = written {
                assert!(serde_json::from_str::<f64>(&written).is_ok(), "{written}");
                numbers += 1;
            }
        }
        assert!(numbers > 10_000);
    }

    #[test]
    fn whole_numbers_are_known_in_every_spelling() {
        let integer = |word| Number::parse(word).and_then(|number| number.integer());
        let words = ["0x1F", "0o17", "017", "-0b11", "1_000", "3.0", "2e3", "089", "0", "-0.0"];
        assert_eq!(words.map(integer), [31, 15, 15, -3, 1000, 3, 2000, 89, 0, 0].map(Some));
        assert_eq!(integer("9223372036854775807"), Some(i64::MAX));
        assert_eq!(["9223372036854775808", "1.5", "1e-1", "0x", "1e"].map(integer), [None; 5]);
    }
}
