//! A file's records as the rows of a table.

use plan::caption::count;
use plan::vector::VectorBuilder;
use plan::{ColumnDefinition, DataType, Error, Result, Value, temporal};

use super::cell::{self, Reading, shown};
use super::column::{Cell, ColumnReader};
use super::header::Column;
use super::layout::{self, Layout};
use super::options::{CsvOption, CsvOptions, CsvQuestion};
use super::quoting::{self, Quoting};
use super::records::{Escape, Field, Record, Records, at_line};
use super::spelling::Spelling;
use super::survey::{Candidate, Sighting};
use super::{moment, number};
use crate::LoadedRows;

/// The first of each kind of line or cell that the user is asked or told about.
#[derive(Default)]
struct Oddities {
    total: Option<Sighting>,
    remark: Option<Sighting>,
    repeated_header: Option<u64>,
    short_row: Option<u64>,
    empty_row: Option<u64>,
    guard: Option<u64>,
}

/// A cell that is not of its column's type.
pub struct Misfit {
    pub column: String,
    pub error: Error,
}

pub struct Sheet {
    layout: Layout,
    has_header: bool,
    columns: Vec<Column>,
    options: CsvOptions,
    /// Files that were glued together repeat their header. Among text alone, that could be a row.
    drops_repeated_header: bool,
    oddities: Oddities,
}

impl Sheet {
    pub fn new(
        layout: Layout,
        has_header: bool,
        columns: Vec<Column>,
        options: CsvOptions,
    ) -> Sheet {
        let drops_repeated_header =
            has_header && columns.len() > 1 && layout.has_names_over_values();
        Sheet {
            layout,
            has_header,
            columns,
            options,
            drops_repeated_header,
            oddities: Oddities::default(),
        }
    }

    pub fn records(&self) -> Records {
        Records::new(self.layout.dialect)
    }

    pub fn survey(&mut self, records: &mut Records, chunk: &[u8], is_last: bool) -> Result<()> {
        records.read(chunk, is_last, &mut |record| {
            if self.is_row(record)? {
                for position in 0..self.columns.len() {
                    let cell = self.cell(record, position);
                    let survey = &mut self.columns[position].survey;
                    match cell {
                        Cell::Open(text) => survey.see(text, record.line),
                        Cell::Text(text) => survey.see_text(text, record.line),
                        Cell::Empty => {}
                    }
                }
            }
            Ok(true)
        })
    }

    /// Stops at a cell that does not fit its reader, and says which.
    pub fn read(
        &mut self,
        records: &mut Records,
        chunk: &[u8],
        is_last: bool,
        readers: &mut [ColumnReader],
    ) -> Result<Option<Misfit>> {
        let mut misfit = None;
        records.read(chunk, is_last, &mut |record| {
            if self.is_row(record)? {
                for (position, reader) in readers.iter_mut().enumerate() {
                    if !reader.push(self.cell(record, position)) {
                        misfit = Some(self.misfit(record, position, reader.ty));
                        return Ok(false);
                    }
                }
            }
            Ok(true)
        })?;
        Ok(misfit)
    }

    #[cold]
    fn misfit(&self, record: &Record, position: usize, ty: DataType) -> Misfit {
        let text = shown(record.field(position).text);
        let column = self.columns[position].name.clone();
        let message = format!("{text} in column {column} is not a valid {ty}");
        let error = at_line(record.line, message);
        Misfit { column, error }
    }

    #[inline(always)]
    fn cell<'r>(&mut self, record: &Record<'r>, position: usize) -> Cell<'r> {
        let Field { text, is_quoted } = record.field(position);
        let quoting = self.layout.quoting;
        if quoting.is_sparing()
            && let Some(formula) = quoting::unguarded(text)
        {
            self.oddities.guard.get_or_insert(record.line);
            return Cell::Text(formula);
        }
        if !is_quoted && self.layout.is_spaced {
            Cell::Open(text.trim_ascii_start())
        } else if !is_quoted {
            Cell::Open(text)
        } else if text.is_empty() && quoting != Quoting::Universal {
            Cell::Empty
        } else if quoting.marks_text(text) {
            Cell::Text(text)
        } else {
            Cell::Open(text)
        }
    }

    /// False for the header, remarks and totals.
    #[inline]
    fn is_row(&mut self, record: &Record) -> Result<bool> {
        let (line, first) = (record.line, self.layout.first_row());
        let last_remark = self.layout.remarks.last();
        let is_units = last_remark.is_some_and(|remark| remark.line == line);
        if is_units || line < first.line + u64::from(self.has_header) {
            return Ok(false);
        }
        let (width, label) = (self.columns.len(), record.field(0));
        if label.text.is_empty() && record.is_blank() {
            if self.layout.quoting == Quoting::Universal && width > 1 {
                return Ok(false);
            }
            if width == 1 && !label.is_quoted {
                self.oddities.empty_row.get_or_insert(line);
            }
        }
        let sighting = || Sighting {
            line,
            text: label.text.into(),
        };
        let is_text = label.is_quoted && self.layout.quoting.is_sparing();
        if width > 1 && !is_text && self.options.totals != Some(true) && cell::is_total(label.text)
        {
            self.oddities.total.get_or_insert_with(sighting);
            return Ok(false);
        }
        if record.width() < width {
            let is_sentence = label.text.trim().contains(' ') && !cell::is_value(label.text.trim());
            let may_be_remark =
                label.text.starts_with(['#', '`']) || (record.width() == 1 && is_sentence);
            if may_be_remark && self.options.remarks != Some(true) {
                self.oddities.remark.get_or_insert_with(sighting);
                return Ok(false);
            }
            self.oddities.short_row.get_or_insert(line);
        }
        let is_filled = |field: &str| !field.trim().is_empty();
        if record.width() > width && record.fields().skip(width).any(is_filled) {
            let fields = count(record.width(), "field", "fields");
            let message = format!("{fields}, where line {} has {width}", first.line);
            return Err(at_line(line, message));
        }
        let names = first.cells.iter().map(|name| name.text.as_str());
        if self.drops_repeated_header && record.fields().eq(names) {
            self.oddities.repeated_header.get_or_insert(line);
            return Ok(false);
        }
        Ok(true)
    }

    pub fn readers(&self, is_surveyed: bool) -> Result<Vec<ColumnReader>, CsvQuestion> {
        let reader = |column| self.reader(column, is_surveyed);
        self.columns.iter().map(reader).collect()
    }

    fn reader(&self, column: &Column, is_surveyed: bool) -> Result<ColumnReader, CsvQuestion> {
        let preferred = self.convention(column);
        if let (None, Some(disputed)) = (preferred, column.survey.dispute()) {
            return Err(question(column, disputed));
        }
        let mut surveyed = column.survey.conclude(preferred);
        // A file that separates with commas seldom has decimal ones.
        if self.layout.dialect.delimiter == b','
            && let Some(cell) = column.survey.possible_list(&surveyed)
        {
            match self.options.decimal_comma {
                None => return Err(question(column, cell)),
                Some(false) => surveyed = Candidate::new(Reading::Text, false),
                Some(true) => {}
            }
        }
        let ty = column.stated.unwrap_or(surveyed.data_type());
        Ok(ColumnReader {
            surveyed,
            ty,
            range: ty.stored_range(),
            is_stated: column.stated.is_some(),
            keeps_empty: !column.nullable,
            is_tentative: !is_surveyed && column.survey.is_open() && preferred.is_none(),
            null_word: None,
            percentage: None,
            builder: VectorBuilder::new(ty),
        })
    }

    /// How the file writes numbers, or dates, by the user's word or the other columns' example.
    fn convention(&self, column: &Column) -> Option<Reading> {
        let is_shown = |reading| {
            self.columns
                .iter()
                .any(|other| other.survey.settled() == Some(reading))
        };
        let by_example = |[first, second]: [Reading; 2]| match (is_shown(first), is_shown(second)) {
            (true, false) => Some(first),
            (false, true) => Some(second),
            _ => None,
        };
        let (point, comma) = (Reading::Number(b'.'), Reading::Number(b','));
        match column.survey.conclude(None).reading {
            Reading::Number(_) => {
                // Spreadsheets that write decimal commas separate with semicolons.
                let delimiter = self.layout.dialect.delimiter;
                let disputed = column.survey.dispute();
                let shows_point = disputed.is_some_and(|cell| cell.text.contains('.'));
                let is_plain = delimiter == b',' || (delimiter != b';' && shows_point);
                match self.options.decimal_comma {
                    Some(is_comma) => Some(if is_comma { comma } else { point }),
                    None if is_plain => by_example([point, comma]).or(Some(point)),
                    None => by_example([point, comma]),
                }
            }
            Reading::Date { .. } => {
                let order = |day_first| Reading::Date { day_first };
                let stated = self.options.day_first.map(order);
                stated.or_else(|| by_example([order(true), order(false)]))
            }
            _ => None,
        }
    }

    /// Whether the lines that were passed over are rows, if there are such lines and nobody has said.
    pub fn question_on_lines(&self) -> Option<CsvQuestion> {
        if let (Some(remark), None) = (&self.oddities.remark, self.options.remarks) {
            return Some(layout::question_on_remark(remark));
        }
        let (Some(Sighting { line, text }), None) = (&self.oddities.total, self.options.totals)
        else {
            return None;
        };
        let text = shown(text);
        let doubt = format!("line {line}: the row {text} may be a sum of the others");
        Some(CsvOption::Totals.ask(doubt, "Keep such rows", "Leave such rows out"))
    }

    fn notes_on_lines(&self) -> Vec<String> {
        let found = &self.oddities;
        let mut notes = Vec::new();
        let remarks = self.layout.remarks.iter();
        for Sighting { line, text } in remarks.chain(&found.total).chain(&found.remark) {
            let text = shown(text);
            notes.push(format!(
                "Line {line}, {text}, is not a row of the table and was left out."
            ));
        }
        if !self.has_header {
            notes.push("The first row holds values, not names.".into());
        }
        match self.layout.dialect.escape {
            Escape::Backslash => notes.push("Inside quotes, \\\" was read as a quote.".into()),
            Escape::Never => {
                notes.push("Quotes do not enclose whole cells, so they were kept.".into())
            }
            Escape::Doubled => {}
        }
        for (line, what) in [
            (
                found.repeated_header,
                "repeats the header, and was left out",
            ),
            (
                found.short_row,
                "lacks its last cells, which were read as empty",
            ),
            (found.empty_row, "is empty, and was read as NULL"),
            (
                found.guard,
                "has an apostrophe that guards a formula, which was taken off",
            ),
        ] {
            if let Some(line) = line {
                notes.push(format!("Line {line}, like any such line after it, {what}."));
            }
        }
        notes
    }

    pub fn finish(self, readers: Vec<ColumnReader>) -> LoadedRows {
        let mut notes = self.notes_on_lines();
        let is_guessed_text =
            |reader: &ColumnReader| reader.ty == DataType::Text && !reader.is_stated;
        if self.has_header && self.options.header.is_none() && readers.iter().all(is_guessed_text) {
            let first = self.layout.first_row();
            notes.push(format!(
                "Line {}, which starts with {}, was taken to name the columns. All of them are text, so it may be a row instead.",
                first.line,
                shown(&first.cells[0].text)
            ));
        }
        let (mut columns, mut vectors, mut spellings) = (Vec::new(), Vec::new(), Vec::new());
        for (column, reader) in self.columns.into_iter().zip(readers) {
            let (name, mut vector) = (column.name, reader.builder.finish());
            let is_blank = |value: Value| {
                value.is_null() || value.as_str().is_some_and(|text| text.trim().is_empty())
            };
            if self.has_header && !column.is_named && vector.values().all(is_blank) {
                continue;
            }
            if let Some(reason) = column.survey.why_text() {
                notes.push(format!("{name} is text because {reason}."));
            }
            if let Some(word) = reader.null_word {
                notes.push(format!("In {name}, {} was read as NULL.", shown(&word)));
            }
            if let Some(cell) = reader.percentage {
                notes.push(format!(
                    "In {name}, percentages such as {} were read as fractions: 100% is 1.",
                    shown(&cell)
                ));
            }
            if let Some(currency) = reader.surveyed.currency() {
                notes.push(format!(
                    "{name} holds amounts in {currency}, which were read as plain numbers."
                ));
            }
            if column.stated.is_none() && vector.ty == DataType::BigInt && vector.width() == 4 {
                vector.ty = DataType::Integer;
            }
            spellings.push(Spelling {
                is_blank: column.survey.is_blank(),
                is_stated: reader.is_stated,
                currency: reader.surveyed.currency(),
                convention: if column.survey.depends_on_reading() {
                    Some(reader.surveyed.reading)
                } else {
                    None
                },
            });
            columns.push(ColumnDefinition::of_file(name, vector.ty));
            vectors.push(vector);
        }
        LoadedRows {
            columns,
            rows: exec::Table::new(vectors),
            has_header: Some(self.has_header),
            spellings,
            notes,
        }
    }
}

fn question(column: &Column, Sighting { line, text }: &Sighting) -> CsvQuestion {
    let as_date = |day_first| {
        temporal::calendar(temporal::date_of(moment::read(text, day_first)?.micros).into())
    };
    let as_number = |point| {
        number::read(text, point).map_or_else(|| format!("the text {text}"), |number| number.text)
    };
    let (cell, name) = (shown(text), &column.name);
    let doubt = format!(
        "line {line}: {cell} in column {name} can be read in two ways, and no other cell settles it"
    );
    if let (Some(a), Some(b)) = (as_date(true), as_date(false)) {
        let (day_first, month_first) = (format!("Day first: {a}"), format!("Month first: {b}"));
        return CsvOption::DayFirst.ask(doubt, &day_first, &month_first);
    }
    let comma = format!("Decimal comma: {}", as_number(b','));
    let point = format!("Decimal point: {}", as_number(b'.'));
    CsvOption::DecimalComma.ask(doubt, &comma, &point)
}
