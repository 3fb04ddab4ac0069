//! A flowchart as Mermaid source. Ids are made up, so no name can be read as syntax.

use std::collections::BTreeMap;

use super::{Card, Flowchart, Subgraph, Tone};

#[derive(Default)]
struct Writer {
    lines: Vec<String>,
    ids: usize,
    classes: BTreeMap<Tone, Vec<String>>,
}

/// All but the plainest characters become entity codes, which neither Mermaid nor Markdown acts on.
fn escaped(text: &str) -> String {
    let next = text.chars().skip(1).chain([' ']);
    let letter = |(letter, next): (char, char)| match letter {
        '.' | '-' if next != ' ' => letter.to_string(),
        _ if letter.is_alphanumeric() || " ,/=×…".contains(letter) => letter.to_string(),
        _ => format!("#{};", u32::from(letter)),
    };
    text.chars().zip(next).map(letter).collect()
}

pub(super) fn label<'a>(lines: impl IntoIterator<Item = &'a String>, separator: &str) -> String {
    let joined = lines.into_iter().map(|line| escaped(line)).collect::<Vec<_>>().join(separator);
    format!("\"{}\"", if joined.trim().is_empty() { " " } else { &joined })
}

pub fn mermaid(chart: &Flowchart) -> String {
    let mut writer = Writer::default();
    writer.lines.push("flowchart TB".into());
    let mut above = if chart.has_scheduler() {
        let scheduler = writer.card(&chart.heading, 1, ["[", "]"]);
        match chart.constraints.is_empty() {
            true => format!("{scheduler} -.->"),
            false => format!("{scheduler} -.->|{}|", label(&chart.constraints, "<br/>")),
        }
    } else {
        let caption = Card { details: chart.constraints.clone(), ..chart.heading.clone() };
        writer.card(&caption, 1, ["[", "]"]) + " ~~~"
    };
    for subgraph in [&chart.cluster].into_iter().chain(&chart.apart) {
        let id = writer.subgraph(subgraph, 1);
        writer.line(1, format!("{above} {id}"));
        above = id + " ~~~";
    }
    for (number, (tone, ids)) in std::mem::take(&mut writer.classes).into_iter().enumerate() {
        let [fill, stroke, text] = tone.colours(false);
        let dashes = if tone.is_dashed() { ",stroke-dasharray:5 4" } else { "" };
        writer.line(
            1,
            format!("classDef tone{number} fill:{fill},stroke:{stroke},color:{text}{dashes}"),
        );
        writer.line(1, format!("class {} tone{number}", ids.join(",")));
    }
    writer.lines.join("\n") + "\n"
}

impl Writer {
    fn line(&mut self, depth: usize, text: String) {
        self.lines.push("  ".repeat(depth) + &text);
    }

    fn id(&mut self, prefix: char, tone: Tone) -> String {
        self.ids += 1;
        let id = format!("{prefix}{}", self.ids);
        self.classes.entry(tone).or_default().push(id.clone());
        id
    }

    fn card(&mut self, card: &Card, depth: usize, [open, close]: [&str; 2]) -> String {
        let id = self.id('n', card.tone);
        self.line(
            depth,
            format!(
                "{id}{open}{}{close}",
                label([&card.title].into_iter().chain(&card.details), "<br/>")
            ),
        );
        id
    }

    /// Mermaid leaves room for one line of title.
    fn subgraph(&mut self, subgraph: &Subgraph, depth: usize) -> String {
        let (id, title) = (self.id('g', subgraph.label.tone), &subgraph.label);
        self.line(
            depth,
            format!(
                "subgraph {id}[{}]",
                label([&title.title].into_iter().chain(&title.details), " · ")
            ),
        );
        let is_stacked = depth > 1 && !subgraph.subgraphs.is_empty();
        self.line(depth + 1, format!("direction {}", if is_stacked { "TB" } else { "LR" }));
        let inner: Vec<_> =
            subgraph.subgraphs.iter().map(|it| self.subgraph(it, depth + 1)).collect();
        // Mermaid orders boxes as it likes, unless links join them. These are invisible.
        if inner.len() > 1 {
            self.line(depth + 1, inner.join(" ~~~ "));
        }
        for row in &subgraph.rows {
            let node = row.node.as_ref().map(|node| self.card(node, depth + 1, ["[", "]"]));
            for pod in &row.pods {
                let pod = self.card(pod, depth + 1, ["([", "])"]);
                node.iter().for_each(|node| self.line(depth + 1, format!("{node} --> {pod}")));
            }
        }
        self.line(depth, "end".into());
        id
    }
}
