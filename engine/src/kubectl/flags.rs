//! How a flag is declared, and the flags that several verbs share.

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

/// Every verb takes it, as in kubectl. It means nothing for a node.
pub const NAMESPACE: Flag = valued("namespace").short('n');
pub const SELECTOR: Flag = valued("selector").short('l');
pub const FIELD_SELECTOR: Flag = valued("field-selector");
pub const ALL_NAMESPACES: Flag = switch("all-namespaces").short('A');
pub const ALL: Flag = switch("all");
pub const OUTPUT: Flag = valued("output").short('o');
pub const FILENAME: Flag = valued("filename").short('f');

/// The spellings that Go's `ParseBool` takes.
pub fn truth(word: &str) -> Option<bool> {
    match word {
        "1" | "t" | "T" | "true" | "True" | "TRUE" => Some(true),
        "0" | "f" | "F" | "false" | "False" | "FALSE" => Some(false),
        _ => None,
    }
}
