//! Finds the `skewlab` code fences of a Markdown page.

/// A line without its line break and its margin.
#[derive(Clone, Copy, Debug)]
pub(super) struct Line<'a> {
    /// Where `text` begins in the page.
    pub offset: usize,
    pub text: &'a str,
}

impl<'a> Line<'a> {
    /// `rest` is an end of `text`.
    pub fn cut_to(self, rest: &'a str) -> Self {
        Self { offset: self.end() - rest.len(), text: rest }
    }

    pub fn end(self) -> usize {
        self.offset + self.text.len()
    }

    fn indentation(self) -> usize {
        self.text.len() - self.text.trim_start_matches([' ', '\t']).len()
    }

    /// Without the marks of `depth` block quotes. `None` if the line is outside them.
    fn unquoted(self, depth: usize) -> Option<Self> {
        let rest = (0..depth).try_fold(self.text, |text, _| text.trim_start().strip_prefix('>'));
        rest.map(|rest| self.cut_to(rest))
    }
}

pub struct Fence<'a> {
    pub(super) opening: Line<'a>,
    pub(super) lines: Vec<Line<'a>>,
}

/// The line that starts a fence of any language.
struct Opening<'a> {
    marks: &'a str,
    language: &'a str,
    quote_depth: usize,
    column: usize,
}

impl<'a> Opening<'a> {
    fn of(line: &'a str) -> Option<Self> {
        let is_margin = |letter: char| letter.is_ascii_digit() || " \t>-*+.)".contains(letter);
        let rest = line.trim_start_matches(is_margin);
        let mark = rest.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
        let info = rest.trim_start_matches(mark);
        let (margin, marks) = (&line[..line.len() - rest.len()], &rest[..rest.len() - info.len()]);
        (marks.len() >= 3 && !(mark == '`' && info.contains('`'))).then(|| Self {
            marks,
            language: info.trim(),
            quote_depth: margin.matches('>').count(),
            column: margin.len(),
        })
    }

    /// As in `skewlab title="…"`, MyST's `{skewlab}` and Pandoc's `{.skewlab}`.
    fn name(&self) -> &'a str {
        let mut words = self.language.split([' ', '\t', ',', '{', '}']);
        words.find(|word| !word.is_empty()).unwrap_or_default().trim_start_matches('.')
    }

    /// A MyST directive such as `{note}`, whose content is Markdown.
    fn holds_markdown(&self) -> bool {
        const LITERAL: [&str; 6] = ["skewlab", "code", "sourcecode", "raw", "eval-rst", "mermaid"];
        let directive = self.language.strip_prefix('{').unwrap_or_default();
        directive.starts_with(char::is_alphabetic)
            && !LITERAL.iter().any(|name| directive.starts_with(name))
    }

    fn is_closed_by(&self, line: &str) -> bool {
        Opening::of(line).is_some_and(|closing| {
            closing.language.is_empty()
                && closing.marks.starts_with(self.marks)
                && closing.column < self.column + 4
        })
    }
}

/// A fence that another fence quotes, or that is in an HTML comment, is not among them.
pub fn fences(page: &str) -> Vec<Fence<'_>> {
    if !page.contains("```") && !page.contains("~~~") {
        return Vec::new();
    }
    let mut lines = page.split_inclusive('\n').scan(0, |next, line| {
        let offset = std::mem::replace(next, *next + line.len());
        Some(Line { offset, text: line.trim_end_matches(['\n', '\r']) })
    });
    let (mut found, mut directives) = (Vec::new(), Vec::<Opening>::new());
    while let Some(line) = lines.next() {
        if line.text.trim_start().starts_with("<!--") && !line.text.contains("-->") {
            lines.find(|line| line.text.contains("-->"));
        } else if directives.last().is_some_and(|open| open.is_closed_by(line.text)) {
            directives.pop();
        } else if let Some(opening) = Opening::of(line.text) {
            if opening.holds_markdown() {
                directives.push(opening);
                continue;
            }
            let inside = lines.by_ref().take_while(|line| !opening.is_closed_by(line.text));
            let inside = inside.map_while(|line| line.unquoted(opening.quote_depth)).collect();
            if opening.name() == "skewlab" {
                let opening = line.cut_to(&line.text[opening.column..]);
                found.push(Fence { opening, lines: dedented(inside) });
            }
        }
    }
    found
}

fn dedented(lines: Vec<Line>) -> Vec<Line> {
    let written = lines.iter().filter(|line| !line.text.trim().is_empty());
    let margin = written.map(|line| line.indentation()).min().unwrap_or(0);
    lines.iter().map(|line| line.cut_to(&line.text[margin.min(line.indentation())..])).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_fences_that_a_page_shows_as_figures() {
        let cases: [(&str, &[&str]); 12] = [
            ("```skewlab\na\n```\n```yaml\nb\n```\n~~~ skewlab\nc\n~~~", &["a", "c"]),
            ("```{skewlab}\r\na\r\n  b\r\n```\r\n", &["a\n  b"]),
            ("``` { .skewlab }\na\n```\n```skewlab title=\"x\"\nb\n```", &["a", "b"]),
            ("1. ```skewlab\n   a\n\n    b\n   ```", &["a\n\n b"]),
            ("> ```skewlab\n> a: >\n>   b\n> ```", &["a: >\n  b"]),
            ("````{note}\n```{skewlab}\na\n```\n````\n```skewlab\nb\n```", &["a", "b"]),
            ("````skewlab\n```\n````", &["```"]),
            ("```skewlab\nnever closed", &["never closed"]),
            ("````markdown\n```skewlab\na\n```\n````", &[]),
            ("<!--\n```skewlab\na\n```\n-->", &[]),
            ("```skewlab``` is a fence", &[]),
            ("```skewlab-output\na\n```", &[]),
        ];
        for (page, expected) in cases {
            let text = |fence: &Fence| {
                let lines = fence.lines.iter().map(|line| &page[line.offset..line.end()]);
                lines.collect::<Vec<_>>().join("\n")
            };
            assert_eq!(fences(page).iter().map(text).collect::<Vec<_>>(), expected, "{page}");
        }
    }
}
