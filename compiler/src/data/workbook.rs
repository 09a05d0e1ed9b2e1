//! Excel's xlsx.

use std::fmt::Display;
use std::io::Cursor;

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx};
use rust_decimal::Decimal;

use super::Problem;
use super::table::{Grid, Line, MAX_LINES, TOP_LINES, too_many_rows};

/// A workbook is compressed and shares its texts, so its size on disk says little.
const MAX_BYTES: usize = 256 << 20;

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

pub(super) fn read(bytes: &[u8], sheet: Option<&str>) -> Result<Grid, Problem> {
    let unpacked = zip::ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?.decompressed_size();
    if unpacked.is_some_and(|size| size > MAX_BYTES as u128) {
        return Err(too_large());
    }
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(unreadable)?;
    let name = sheet.map_or(Ok(None), |wanted| named_sheet(&workbook, wanted).map(Some))?;
    let name = name.map_or_else(|| only_table(&mut workbook), Ok)?;

    let mut budget = Budget(MAX_BYTES);
    let mut lines = lines(&mut workbook, &name, MAX_LINES + 1, &mut budget)?;
    if lines.len() > MAX_LINES {
        return Err(too_many_rows());
    }
    refuse_cells_without_value(&mut workbook, &name)?;
    fill_merged_cells(&mut workbook, &name, &mut lines, &mut budget)?;
    Ok(Grid { lines, cells_can_shift: false })
}

fn named_sheet(workbook: &Workbook, wanted: &str) -> Result<String, Problem> {
    let names = workbook.sheet_names();
    let name = names.iter().find(|name| name.trim().eq_ignore_ascii_case(wanted.trim())).cloned();
    name.ok_or_else(|| Problem::in_file(format!("there is no `sheet` \"{wanted}\"; the file has {}", names.join(", "))))
}

/// Empty and hidden sheets do not count, nor does a column of notes beside a wider table.
fn only_table(workbook: &mut Workbook) -> Result<String, Problem> {
    let mut sheets = Vec::new();
    for sheet in workbook.sheets_metadata().to_vec() {
        if sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible {
            let top = lines(workbook, &sheet.name, TOP_LINES, &mut Budget(MAX_BYTES))?;
            sheets.push((top.iter().map(Line::width).max().unwrap_or(0).min(2), sheet.name));
        }
    }
    let widest = sheets.iter().map(|(width, _)| *width).max().filter(|&width| width > 0);
    let tables: Vec<String> = sheets.into_iter().filter(|(width, _)| Some(*width) == widest).map(|it| it.1).collect();
    match tables.as_slice() {
        [] => Err(Problem::in_file("every sheet is empty: one needs a header and rows")),
        [only] => Ok(only.clone()),
        [first, ..] => Err(Problem::in_file(format!(
            "several sheets have data ({}): choose one in `data_driven`, as in `sheet: {first}`",
            tables.join(", ")
        ))),
    }
}

/// The first `count` rows that are not blank.
fn lines(workbook: &mut Workbook, sheet: &str, count: usize, budget: &mut Budget) -> Result<Vec<Line>, Problem> {
    let mut reader = workbook.worksheet_cells_reader(sheet).map_err(unreadable)?;
    let mut lines: Vec<Line> = Vec::new();
    while let Some((cell, style)) = reader.next_cell_with_style_id().map_err(unreadable)? {
        let format = reader.styles().get(style).and_then(|style| style.number_format.as_ref());
        let text = cell_text(cell.get_value(), format.map_or("", |format| &format.format_code));
        let (row, column) = cell.get_position();
        if text.trim().is_empty() {
            continue;
        }
        if lines.last().is_none_or(|line| line.number != row + 1) {
            if lines.len() == count {
                break;
            }
            lines.push(Line { number: row + 1, cells: Vec::new() });
        }
        lines.last_mut().map_or(Ok(()), |line| budget.put(line, column as usize, text))?;
    }
    Ok(lines)
}

/// Libraries write formulas without their results, and such a cell would read as empty.
fn refuse_cells_without_value(workbook: &mut Workbook, sheet: &str) -> Result<(), Problem> {
    let mut reader = workbook.worksheet_cells_reader(sheet).map_err(unreadable)?;
    while let Some(cell) = reader.next_cell_with_formula_metadata().map_err(unreadable)? {
        let fault = match cell.value {
            DataRef::Error(error) => format!("holds the error {error}"),
            DataRef::Empty if cell.formula.is_some() => "has a formula but no result: open the file and save it".into(),
            _ => continue,
        };
        return Err(Problem::at(cell.pos.0 + 1, format!("the cell in column {} {fault}", cell.pos.1 + 1)));
    }
    Ok(())
}

/// A cell that is merged down over several rows is in each of them.
fn fill_merged_cells(
    workbook: &mut Workbook,
    sheet: &str,
    lines: &mut [Line],
    budget: &mut Budget,
) -> Result<(), Problem> {
    for area in workbook.merge_cells_by_sheet_name(sheet).map_err(unreadable)? {
        let Ok(top) = lines.binary_search_by_key(&(area.start.0 + 1), |line| line.number) else { continue };
        let column = area.start.1 as usize;
        let text = lines[top].cells.get(column).cloned().unwrap_or_default();
        for line in lines[top + 1..].iter_mut().take_while(|line| line.number <= area.end.0 + 1) {
            budget.put(line, column, text.clone())?;
        }
    }
    Ok(())
}

/// The bytes that the cells may still take.
struct Budget(usize);

impl Budget {
    fn put(&mut self, line: &mut Line, column: usize, text: String) -> Result<(), Problem> {
        let added = (column + 1).saturating_sub(line.cells.len());
        self.0 = self.0.checked_sub(added.max(1) * size_of::<String>() + text.len()).ok_or_else(too_large)?;
        line.cells.resize(line.cells.len() + added, String::new());
        line.cells[column] = text;
        Ok(())
    }
}

fn cell_text(value: &DataRef, format: &str) -> String {
    match value {
        DataRef::Empty => String::new(),
        DataRef::SharedString(text) => text.replace("\r\n", "\n"),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.replace("\r\n", "\n"),
        DataRef::Bool(flag) => if *flag { "TRUE" } else { "FALSE" }.into(),
        DataRef::Int(number) => number_text(*number as f64, format),
        DataRef::Float(number) => number_text(*number, format),
        DataRef::DateTime(time) => time_text(time),
        DataRef::Error(error) => error.to_string(),
    }
}

/// With the zeros and the percent sign that its format shows (`00123`, `1.50`, `15%`), but never rounded to fit it.
fn number_text(number: f64, format: &str) -> String {
    let format = format.split(';').next().unwrap_or(format);
    let percent = if format.ends_with('%') { "%" } else { "" };
    // Excel keeps 15 digits, which hides that 0.1 + 0.2 is stored as 0.30000000000000004.
    let shown = format!("{:.14e}", if percent.is_empty() { number } else { number * 100.0 });
    let Ok(number) = Decimal::from_scientific(&shown).map(|number| number.normalize()) else {
        return number.to_string();
    };
    let zeros_after_point =
        format.split_once('.').map_or(0, |(_, rest)| rest.bytes().take_while(|&b| b == b'0').count());
    let decimals = zeros_after_point.clamp(number.scale() as usize, Decimal::MAX_SCALE as usize);
    let width = if format.bytes().all(|byte| byte == b'0') { format.len().min(30) } else { 0 };
    let plain = number.to_string();
    let point = if number.scale() == 0 && decimals > 0 { "." } else { "" };
    format!("{plain:0>width$}{point}{}{percent}", "0".repeat(decimals - number.scale() as usize))
}

fn time_text(time: &ExcelDateTime) -> String {
    if time.is_duration() || time.as_f64() < 1.0 {
        let seconds = (time.as_f64() * 86_400.0).round() as i64;
        return format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    }
    match time.to_ymd_hms_milli() {
        (year, month, day, 0, 0, 0, _) => format!("{year:04}-{month:02}-{day:02}"),
        (year, month, day, h, m, s, _) => format!("{year:04}-{month:02}-{day:02} {h:02}:{m:02}:{s:02}"),
    }
}

fn unreadable(cause: impl Display) -> Problem {
    Problem::in_file(format!("the file is not an xlsx workbook without a password ({cause})"))
}

fn too_large() -> Problem {
    Problem::in_file("the workbook is larger than 256 MiB once it is unpacked")
}
