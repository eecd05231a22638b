//! A file's columns: their names, their types, and the table that they fill.

use std::cell::OnceCell;

use plan::vector::VectorBuilder;
use plan::{ColumnDefinition, DataType, Error, Result, same_name};

use super::cell::{self, Reading};
use super::column::{ColumnReader, Survey};
use super::layout::Layout;
use super::options::{CsvOption, CsvOptions, CsvQuestion};
use super::records::{Record, Records, at_line};
use crate::import::LoadedRows;

struct Column {
    name: String,
    is_named: bool,
    stated: Option<DataType>,
    nullable: bool,
    survey: Survey,
}

pub struct Sheet {
    layout: Layout,
    has_header: bool,
    columns: Vec<Column>,
    keeps_totals: Option<bool>,
    /// The first row that is labelled as a total, and its label.
    total: OnceCell<(u64, String)>,
}

impl Sheet {
    pub fn open(
        start: &[u8],
        is_whole: bool,
        options: &CsvOptions,
        declared: Option<&plan::Table>,
    ) -> Result<Result<Sheet, CsvQuestion>> {
        let layout = Layout::find(start, is_whole)?;
        let has_header = match options.header.map_or_else(|| find_header(&layout, declared), Ok) {
            Ok(has_header) => has_header,
            Err(question) => return Ok(Err(question)),
        };
        let mut columns: Vec<Column> = Vec::new();
        for (position, heading) in layout.first_row.iter().enumerate() {
            let is_named = has_header && !heading.is_empty();
            let definition = match declared {
                Some(table) if is_named => Some(&table.columns[table.column(heading)?]),
                Some(table) if !has_header => table.columns.get(position),
                _ => None,
            };
            let mut name = match definition {
                Some(definition) => definition.name.to_string(),
                None if is_named => heading.clone(),
                None => format!("column{}", position + 1),
            };
            while columns.iter().any(|column| same_name(&column.name, &name)) {
                name = format!("{name}_{}", position + 1);
            }
            let chosen =
                options.types.iter().find(|(other, _)| same_name(other, &name)).map(|(_, ty)| type_named(ty));
            let chosen = chosen.transpose()?;
            let stated = definition.map(|definition| definition.ty).or(chosen);
            let nullable = definition.is_none_or(|definition| definition.nullable);
            columns.push(Column { name, is_named, stated, nullable, survey: Survey::new(stated) });
        }
        Ok(Ok(Sheet { layout, has_header, columns, keeps_totals: options.totals, total: OnceCell::new() }))
    }

    pub fn records(&self) -> Records {
        Records::new(self.layout.delimiter)
    }

    pub fn survey(&mut self, records: &mut Records, chunk: &[u8], is_last: bool) -> Result<()> {
        records.read(chunk, is_last, &mut |record| {
            if self.is_row(record)? {
                let cells = self.columns.iter_mut().zip(record.fields());
                cells.for_each(|(column, field)| column.survey.see(field, record.line));
            }
            Ok(true)
        })
    }

    /// Stops at a cell that does not fit its reader, and says which.
    pub fn read(
        &self,
        records: &mut Records,
        chunk: &[u8],
        is_last: bool,
        readers: &mut [ColumnReader],
    ) -> Result<Option<Error>> {
        let mut misfit = None;
        records.read(chunk, is_last, &mut |record| {
            if self.is_row(record)? {
                for ((reader, column), field) in readers.iter_mut().zip(&self.columns).zip(record.fields()) {
                    if !reader.push(if self.layout.is_spaced { field.trim_ascii_start() } else { field }) {
                        let message = format!(
                            "{} in column {} is not a valid {}",
                            quoted(field),
                            column.name,
                            reader.ty
                        );
                        misfit = Some(at_line(record.line, message));
                        break;
                    }
                }
            }
            Ok(misfit.is_none())
        })?;
        Ok(misfit)
    }

    /// False for the header, remarks and totals.
    #[inline]
    fn is_row(&self, record: &Record) -> Result<bool> {
        let is_remark = self.layout.remarks.last().is_some_and(|(line, _)| *line == record.line);
        if is_remark || record.line < self.layout.first_line + u64::from(self.has_header) {
            return Ok(false);
        }
        let (width, label) = (self.columns.len(), record.fields().next().unwrap_or_default());
        if width > 1 && self.keeps_totals != Some(true) && is_total(label) {
            self.total.get_or_init(|| (record.line, label.into()));
            return Ok(false);
        }
        if record.width() < width
            || (record.width() > width && record.fields().skip(width).any(|field| !field.trim().is_empty()))
        {
            let first = self.layout.first_line;
            return Err(at_line(
                record.line,
                format!(
                    "{}, where line {first} has {width}",
                    plan::caption::count(record.width(), "field", "fields")
                ),
            ));
        }
        // Files that were glued together repeat their header.
        Ok(!(self.has_header && width > 1 && record.fields().eq(&self.layout.first_row)))
    }

    pub fn readers(&self, options: &CsvOptions, is_surveyed: bool) -> Result<Vec<ColumnReader>, CsvQuestion> {
        let reader = |column: &Column| {
            let preferred = self.convention(column, options);
            if let (None, Some((line, cell))) = (preferred, &column.survey.disputed) {
                return Err(question(column, *line, cell));
            }
            let (reading, found) = column.survey.conclude(preferred);
            let ty = column.stated.unwrap_or(found);
            Ok(ColumnReader {
                reading,
                ty,
                is_stated: column.stated.is_some(),
                keeps_empty: !column.nullable,
                is_tentative: !is_surveyed && column.survey.is_open() && preferred.is_none(),
                builder: VectorBuilder::new(ty),
            })
        };
        self.columns.iter().map(reader).collect()
    }

    /// How the file writes numbers, or dates, by the user's word or the other columns' example.
    fn convention(&self, column: &Column, options: &CsvOptions) -> Option<Reading> {
        let by_example = |rivals: [Reading; 2]| {
            let shown = rivals
                .map(|reading| self.columns.iter().any(|other| other.survey.settled() == Some(reading)));
            (shown[0] != shown[1]).then(|| rivals[usize::from(shown[1])])
        };
        let (point, comma) = (Reading::Number(b'.'), Reading::Number(b','));
        match column.survey.conclude(None).0 {
            Reading::Number(_) => {
                // Spreadsheets that write decimal commas separate with semicolons.
                let shows_point = column.survey.disputed.as_ref().is_some_and(|(_, cell)| cell.contains('.'));
                let is_plain =
                    self.layout.delimiter == b',' || (self.layout.delimiter != b';' && shows_point);
                let stated = options.decimal_comma.map(|is_comma| if is_comma { comma } else { point });
                stated.or_else(|| by_example([point, comma])).or(is_plain.then_some(point))
            }
            Reading::Date { .. } => {
                let order = |day_first| Reading::Date { day_first };
                options.day_first.map(order).or_else(|| by_example([order(true), order(false)]))
            }
            _ => None,
        }
    }

    /// Whether rows that sum up the others count, if there are such rows and nobody has said.
    pub fn question_on_totals(&self) -> Option<CsvQuestion> {
        self.total.get().filter(|_| self.keeps_totals.is_none()).map(|(line, label)| CsvQuestion {
            option: CsvOption::Totals,
            doubt: format!("line {line}: the row {} may be a sum of the others", quoted(label)),
            if_true: "Keep such rows".into(),
            if_false: "Leave such rows out".into(),
        })
    }

    pub fn finish(self, readers: Vec<ColumnReader>) -> LoadedRows {
        let above = self.layout.remarks.iter().chain(self.total.get());
        let mut notes: Vec<_> = above
            .map(|(line, text)| {
                format!("Line {line}, {}, is not a row of the table and was left out.", quoted(text))
            })
            .collect();
        if !self.has_header {
            notes.push("The first row holds values, not names.".into());
        }
        let (mut columns, mut vectors) = (Vec::new(), Vec::new());
        for (column, reader) in self.columns.into_iter().zip(readers) {
            if self.has_header && !column.is_named && column.survey.is_blank() {
                continue;
            }
            if let Some((line, cell)) = &column.survey.spoiler {
                notes.push(format!("{} is text because line {line} has {}.", column.name, quoted(cell)));
            }
            let mut vector = reader.builder.finish();
            if column.stated.is_none() && vector.ty == DataType::BigInt && vector.width() == 4 {
                vector.ty = DataType::Integer;
            }
            columns.push(ColumnDefinition::new(column.name, vector.ty));
            vectors.push(vector);
        }
        LoadedRows { columns, rows: exec::Table::new(vectors), has_header: Some(self.has_header), notes }
    }
}

#[inline]
fn is_total(label: &str) -> bool {
    let label = label.trim_ascii().trim_end_matches(':');
    ["total", "totals", "subtotal", "grand total", "sum"].iter().any(|word| word.eq_ignore_ascii_case(label))
}

fn find_header(layout: &Layout, declared: Option<&plan::Table>) -> Result<bool, CsvQuestion> {
    let names_column =
        |table: &plan::Table| layout.first_row.iter().any(|cell| table.find_column(cell).is_some());
    let Some(value) = layout.values_in_first_row().next() else {
        return Ok(declared.is_none_or(|table| {
            names_column(table) || table.columns.iter().any(|column| column.ty.is_numeric())
        }));
    };
    if let Some(table) = declared {
        return Ok(names_column(table));
    }
    // Years and dates head the columns of many a report, after a name.
    let is_period =
        |cell: &String| cell.parse().map_or(cell.len() > 7, |year: u16| (1900..2100).contains(&year));
    if *value == layout.first_row[0] || !layout.values_in_first_row().all(is_period) {
        return Ok(false);
    }
    Err(CsvQuestion {
        option: CsvOption::Header,
        doubt: format!("line {}: {} could be a column's name or a value", layout.first_line, quoted(value)),
        if_true: "The first row names the columns".into(),
        if_false: "The first row holds values".into(),
    })
}

fn question(column: &Column, line: u64, text: &str) -> CsvQuestion {
    let as_date = |day_first| {
        cell::moment(text, day_first)
            .map(|(micros, _)| plan::temporal::calendar(micros.div_euclid(plan::temporal::DAY)))
    };
    let as_number = |point| match cell::number(text, point) {
        Some(cell::Number::Exact(digits, scale)) => plan::Numeric::new(digits, scale.into()).to_string(),
        _ => text.to_owned(),
    };
    let (option, if_true, if_false) = match (as_date(true).flatten(), as_date(false).flatten()) {
        (Some(a), Some(b)) => (CsvOption::DayFirst, format!("Day first: {a}"), format!("Month first: {b}")),
        _ => (
            CsvOption::DecimalComma,
            format!("Decimal comma: {}", as_number(b',')),
            format!("Decimal point: {}", as_number(b'.')),
        ),
    };
    let doubt = format!(
        "line {line}: {} in column {} can be read in two ways, and no other cell settles it",
        quoted(text),
        column.name
    );
    CsvQuestion { option, doubt, if_true, if_false }
}

fn quoted(cell: &str) -> String {
    match cell.char_indices().nth(40) {
        Some((cut, _)) => format!("\"{}…\"", &cell[..cut]),
        None => format!("\"{cell}\""),
    }
}

fn type_named(name: &str) -> Result<DataType> {
    let known = ["TEXT", "INTEGER", "BIGINT", "DECIMAL(18,2)", "DOUBLE", "DATE", "TIMESTAMP", "BOOLEAN"];
    Some(sql::type_named(&name.to_lowercase()))
        .filter(|ty| !ty.is_opaque())
        .ok_or_else(|| Error::unknown("type", name, known))
}
