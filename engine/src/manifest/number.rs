//! Numbers as YAML 1.1 spells them.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    /// `3.0` counts, since it reaches the API server as `3`.
    Integer(i64),
    Float(f64),
}

impl Number {
    /// `None` also for what is too large for a float, which kubectl reads as text.
    pub fn parse(word: &str) -> Option<Self> {
        let plain = word.replace('_', "");
        let unsigned = plain.strip_prefix(['+', '-']).unwrap_or(&plain);
        let sign = if plain.starts_with('-') { -1 } else { 1 };
        if let Some(size) = in_other_base(unsigned) {
            return Some(Self::Integer(sign * size));
        }
        let float = plain.parse::<f64>().ok().filter(|float| float.is_finite())?;
        let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let size = exact_integer(mantissa, exponent.parse().ok()?);
        Some(size.map_or(Self::Float(float), |size| Self::Integer(sign * size)))
    }

    pub fn integer(self) -> Option<i64> {
        match self {
            Self::Integer(integer) => Some(integer),
            Self::Float(_) => None,
        }
    }
}

/// Works on the digits, because a float rounds, and a whole quantity is part of the template hash.
fn exact_integer(mantissa: &str, exponent: i64) -> Option<i64> {
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = [whole, fraction].concat();
    let digits = digits.trim_end_matches('0');
    if digits.is_empty() {
        return Some(0);
    }
    let zeros = exponent.checked_add(whole.len() as i64 - digits.len() as i64)?;
    digits.parse::<i64>().ok()?.checked_mul(10_i64.checked_pow(zeros.try_into().ok()?)?)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_finite_decimals_are_floats() {
        let floats = [0.5, -1.1, 1e30, 1000.5].map(|float| Some(Number::Float(float)));
        assert_eq!([".5", "-1.10", "1e30", "1_000.5"].map(Number::parse), floats);
        assert_eq!(["1e999", "+inf", "-nan", ".inf", "+-1", "."].map(Number::parse), [None; 6]);
    }

    #[test]
    fn whole_numbers_are_known_in_every_spelling() {
        let integer = |word| Number::parse(word).and_then(|number| number.integer());
        let words = ["0x1F", "0o17", "017", "-0b11", "1_000", "3.0", "2e3", "089", "0", "-0.0"];
        assert_eq!(words.map(integer), [31, 15, 15, -3, 1000, 3, 2000, 89, 0, 0].map(Some));
        assert_eq!(integer("9007199254740993.0"), Some(9_007_199_254_740_993));
        assert_eq!(["1e-400", "1.00000000000000000001"].map(integer), [None; 2]);
        assert_eq!(integer("9223372036854775807"), Some(i64::MAX));
        assert_eq!(["9223372036854775808", "1.5", "1e-1", "0x", "1e"].map(integer), [None; 5]);
    }
}
