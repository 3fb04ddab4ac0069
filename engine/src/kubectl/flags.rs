//! How a flag is declared, and the flags that belong to no one verb.

#[derive(Clone, Copy)]
pub struct Flag {
    pub name: &'static str,
    pub letter: Option<char>,
    pub takes_value: bool,
}

pub const fn switch(name: &'static str) -> Flag {
    Flag { name, letter: None, takes_value: false }
}

pub const fn valued(name: &'static str) -> Flag {
    Flag { name, letter: None, takes_value: true }
}

impl Flag {
    pub const fn short(self, letter: char) -> Self {
        Self { letter: Some(letter), ..self }
    }

    pub fn is_named(&self, name: &str) -> bool {
        self.name == name || self.letter.is_some_and(|letter| name.chars().eq([letter]))
    }
}

/// These choose the cluster and the objects.
pub const COMMON_FLAGS: &[Flag] = &[
    valued("namespace").short('n'),
    valued("selector").short('l'),
    switch("all-namespaces").short('A'),
    valued("context"),
    valued("kubeconfig"),
    switch("all"),
    // Only for `delete`, but listed early so that `--no` is offered it before `--no-headers`.
    switch("now"),
];
