//! Finds the header among the lines of a file, and makes records of the lines below it.

use std::sync::Arc;

use rust_decimal::Decimal;

use super::{Problem, Row, Table};
use crate::expr::{Value, same_name};

const MAX_ROWS: usize = 1_000_000;
const MAX_COLUMNS: usize = 1000;
const MAX_PROBLEMS: usize = 10;
/// The header is one of this many first lines.
pub(super) const TOP_LINES: usize = 20;
pub(super) const MAX_LINES: usize = MAX_ROWS + TOP_LINES;
const TOTAL_LABELS: [&str; 6] = ["total", "totals", "sum", "grand total", "合计", "总计"];

/// The lines of a file or sheet that are not blank.
pub(super) struct Grid {
    pub lines: Vec<Line>,
    /// In text, one delimiter too many or too few moves the cells after it under the wrong names.
    pub cells_can_shift: bool,
}

pub(super) struct Line {
    pub number: u32,
    pub cells: Vec<String>,
}

impl Line {
    pub fn is_blank(&self) -> bool {
        self.filled().next().is_none()
    }

    pub fn width(&self) -> usize {
        self.filled().count()
    }

    fn filled(&self) -> impl Iterator<Item = (usize, &str)> {
        self.cells.iter().map(|cell| cell.trim()).enumerate().filter(|(_, cell)| !cell.is_empty())
    }

    fn number_in(&self, column: usize) -> Option<Decimal> {
        Value::Loose(self.cells.get(column)?.clone()).as_number()
    }
}

pub(super) fn too_many_rows() -> Problem {
    Problem::in_file("the file has more than 1,000,000 rows")
}

pub(super) fn build(grid: Grid) -> Result<Table, Vec<Problem>> {
    let start = header_index(&grid);
    let mut lines = grid.lines.into_iter().skip(start);
    let header = lines.next().ok_or_else(|| vec![Problem::in_file("the file is empty: it needs a header and rows")])?;
    let (places, columns) = columns(&header).map_err(|problem| vec![problem])?;
    let mut lines: Vec<Line> = lines.collect();
    if ends_in_totals(&lines) {
        lines.pop();
    }
    if lines.len() > MAX_ROWS {
        return Err(vec![too_many_rows()]);
    }
    let needed = places.last().map_or(0, |last| last + 1);
    let shifted = lines.iter().filter(|_| grid.cells_can_shift).filter_map(|line| shifted(line, &header, needed));
    let problems: Vec<Problem> = shifted.take(MAX_PROBLEMS).collect();
    if !problems.is_empty() {
        return Err(problems);
    }
    let names: Arc<[String]> = columns.as_slice().into();
    let row = |mut line: Line| {
        let cell = |&place: &usize| Value::Loose(line.cells.get_mut(place).map(std::mem::take).unwrap_or_default());
        Row { value: Value::row(names.clone(), places.iter().map(cell)), line: line.number }
    };
    Ok(Table { rows: lines.into_iter().map(row).collect(), columns })
}

/// Passes over titles, and over notes that a blank line sets apart. A wrong choice does not go unnoticed: the columns
/// that the steps use are then missing.
fn header_index(grid: &Grid) -> usize {
    let top = &grid.lines[..grid.lines.len().min(TOP_LINES)];
    let first_gap = (1..top.len()).find(|&at| top[at].number > top[at - 1].number + 1);
    let below_notes = first_gap.filter(|&at| at + 1 < top.len() && are_notes(&top[..at], &top[at], &top[at + 1]));
    let start = below_notes.unwrap_or(0);

    let heads_a_table = |&at: &usize| {
        let below = &top[at + 1..];
        let wide = below.iter().filter(|line| !grid.cells_can_shift || line.cells.len() > 1).count();
        let is_comment = top[at].cells[0].starts_with("# ");
        top[at].width() > 1 && !is_comment && (at == start || wide * 2 > below.len())
    };
    (start..top.len()).find(heads_a_table).unwrap_or(start)
}

/// Whether the lines above a gap are notes on a table that starts below it, and not the start of the table.
fn are_notes(above: &[Line], header: &Line, first_row: &Line) -> bool {
    let has_number = |line: &Line| line.filled().any(|(column, _)| line.number_in(column).is_some());
    let is_narrower = above.iter().all(|line| line.width() < header.width());
    let is_labelled = above[0].filled().any(|(_, cell)| cell.contains([':', '：']));
    let is_lone_title = matches!(above, [title] if title.width() == 1
        && first_row.number == header.number + 1
        && title.filled().any(|(_, cell)| cell.contains(' ') || !cell.is_ascii()));
    !has_number(header) && (is_narrower || is_labelled || is_lone_title)
}

/// The named columns and where they are.
fn columns(header: &Line) -> Result<(Vec<usize>, Vec<String>), Problem> {
    let (places, names): (Vec<usize>, Vec<String>) = header.filled().map(|(place, name)| (place, name.into())).unzip();
    if names.len() > MAX_COLUMNS {
        return Err(Problem::at(header.number, format!("the header has more than {MAX_COLUMNS} columns")));
    }
    for (index, name) in names.iter().enumerate() {
        if let Some(twin) = names[..index].iter().find(|earlier| same_name(earlier, name)) {
            return Err(Problem::at(
                header.number,
                format!("the header has the same column twice: `{twin}` and `{name}`"),
            ));
        }
    }
    Ok((places, names))
}

fn shifted(line: &Line, header: &Line, needed: usize) -> Option<Problem> {
    let advice = match line.filled().last() {
        Some((last, _)) if last >= needed => "put quotes around a cell that has the delimiter in it",
        _ if line.cells.len() < needed => "an empty cell needs its delimiter too",
        _ => return None,
    };
    let (found, at) = (line.cells.len(), header.number);
    let cells = if found == 1 { "cell" } else { "cells" };
    Some(Problem::at(
        line.number,
        format!("the row has {found} {cells}, but the header on line {at} has {needed}: {advice}"),
    ))
}

/// A last row that says "Total", and does add up a column.
fn ends_in_totals(lines: &[Line]) -> bool {
    let Some((last, rows)) = lines.split_last() else { return false };
    let is_label = |cell: &str| TOTAL_LABELS.iter().any(|label| same_name(label, cell.trim_end_matches([':', '：'])));
    let sum =
        |column| rows.iter().filter_map(|row| row.number_in(column)).try_fold(Decimal::ZERO, Decimal::checked_add);
    let adds_up = |column| last.number_in(column).is_some_and(|total| !total.is_zero() && sum(column) == Some(total));
    rows.len() > 1 && last.filled().any(|(_, cell)| is_label(cell)) && (0..last.cells.len()).any(adds_up)
}
