//! Columns as kubectl aligns them.

use super::inline;

pub fn aligned(rows: &[Vec<String>], gap: usize) -> String {
    let width = |column: usize| {
        rows.iter()
            .filter_map(|row| row.get(column))
            .map(|cell| cell.chars().count())
            .max()
            .unwrap_or(0)
            + gap
    };
    let widths: Vec<_> = (0..rows.first().map_or(0, Vec::len)).map(width).collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).map(|(cell, width)| {
            format!("{}{}", inline(cell), " ".repeat(width - cell.chars().count()))
        });
        format!("{}\n", cells.collect::<String>().trim_end())
    };
    rows.iter().map(line).collect()
}

pub fn or_none(cell: impl ToString) -> String {
    Some(cell.to_string()).filter(|cell| !cell.is_empty()).unwrap_or_else(|| "<none>".into())
}
