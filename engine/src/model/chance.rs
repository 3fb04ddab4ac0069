//! Chance as a fixed hash of its subject. Stored links depend on these numbers never changing.

/// The same on every platform, unlike `std::hash`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct StableHash(u64);

impl StableHash {
    pub fn of(subject: &str) -> Self {
        Self::default().and(subject)
    }

    /// FNV-1a over the text, then mixed in.
    pub fn and(self, text: &str) -> Self {
        let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
        self.with(text.bytes().fold(0xcbf2_9ce4_8422_2325, step))
    }

    /// One round of SplitMix64.
    pub fn with(self, number: u64) -> Self {
        let mut bits = (self.0.rotate_left(17) ^ number).wrapping_add(0x9e37_79b9_7f4a_7c15);
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        Self(bits ^ (bits >> 31))
    }

    pub fn plus(self, offset: u64) -> Self {
        Self(self.0.wrapping_add(offset))
    }

    pub fn bits(self) -> u64 {
        self.0
    }

    pub fn below(self, bound: u64) -> u64 {
        self.0 % bound.max(1)
    }

    /// Five letters that differ for each `number`, since the stride shares no factor with 27.
    pub fn nth_suffix(self, number: u32) -> String {
        const SUFFIXES: u64 = 27u64.pow(5);
        Self((self.0 % SUFFIXES + u64::from(number) * 8_868_113) % SUFFIXES).letters(5)
    }

    /// In the vowel-free alphabet of Kubernetes' generated names.
    pub fn letters(self, length: u32) -> String {
        const ALPHABET: &[u8; 27] = b"bcdfghjklmnpqrstvwxz2456789";
        (0..length)
            .map(|place| char::from(ALPHABET[(self.0 / 27u64.pow(place) % 27) as usize]))
            .collect()
    }
}
