//! Decodes Parquet files on the command line. The engine says what the values mean.

use std::fs::File;
use std::panic::{self, AssertUnwindSafe};

use engine::database::Draft;
use engine::{Error, Result};
use io::LoadedRows;
use io::parquet::{ParquetCell, ParquetColumn, ParquetSlice, ParquetType};
use parquet::basic::{ConvertedType, LogicalType, Repetition};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::{DataType, Int96};
use parquet::errors::ParquetError;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::schema::types::Type;

const SLICE_ROWS: usize = 20_000;

/// The Julian day of 1970-01-01.
const EPOCH_DAY: i128 = 2_440_588;
const NANOS_PER_DAY: i128 = 86_400_000_000_000;

/// What the library gives, or its complaint.
type Decoded<T> = std::result::Result<T, String>;

/// Loads the file a slice at a time, and gives the notes on it.
pub fn load(draft: &mut Draft, name: &str, file: File) -> Result<Vec<String>> {
    let unreadable =
        |complaint: String| Error::input(format!("it cannot be read as Parquet: {complaint}"));
    let file = decoding(|| SerializedFileReader::new(file)).map_err(unreadable)?;
    let schema = file.metadata().file_metadata().schema_descr();
    let fields = schema.root_schema().get_fields();
    let no_cells = || fields.iter().map(|field| empty_column(field)).collect();
    let mut notes = Vec::new();
    let mut load_slice = |rows, columns| -> Result<()> {
        let slice = LoadedRows::from_parquet(ParquetSlice { rows, columns })?;
        notes.extend(draft.load_rows(name, slice)?.notes);
        Ok(())
    };
    let groups = file.metadata().row_groups();
    if groups.iter().all(|group| group.num_rows() == 0) {
        // It still has its columns.
        load_slice(0, no_cells())?;
    }
    for index in 0..groups.len() {
        let group = decoding(|| file.get_row_group(index)).map_err(unreadable)?;
        let open = |position: usize| {
            let leaf = (0..schema.num_columns())
                .find(|&leaf| schema.get_column_root_idx(leaf) == position);
            decoding(|| group.get_column_reader(leaf.unwrap_or(usize::MAX)))
        };
        let mut readers: Vec<Decoded<ColumnReader>> = (0..fields.len()).map(open).collect();
        let total = usize::try_from(group.metadata().num_rows())
            .map_err(|error| unreadable(error.to_string()))?;
        for first in (0..total).step_by(SLICE_ROWS) {
            let rows = SLICE_ROWS.min(total - first);
            let mut columns: Vec<ParquetColumn> = no_cells();
            for (column, reader) in columns.iter_mut().zip(&mut readers) {
                fill(column, reader, rows);
            }
            load_slice(rows, columns)?;
        }
    }
    Ok(notes)
}

fn empty_column(field: &Type) -> ParquetColumn {
    ParquetColumn {
        name: field.name().into(),
        ty: stored_type(field),
        cells: Vec::new(),
        failure: None,
    }
}

/// A reader that has failed once is not asked again.
fn fill(column: &mut ParquetColumn, reader: &mut Decoded<ColumnReader>, rows: usize) {
    if column.ty.is_none() {
        return;
    }
    if let Ok(working) = reader {
        match decoding(|| read(working, rows)) {
            Ok(cells) => column.cells = cells,
            Err(complaint) => *reader = Err(complaint),
        }
    }
    column.failure = reader.as_ref().err().cloned();
}

/// Calls the library, which panics on some damaged files.
fn decoding<T>(call: impl FnOnce() -> std::result::Result<T, ParquetError>) -> Decoded<T> {
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let result = panic::catch_unwind(AssertUnwindSafe(call));
    panic::set_hook(hook);
    result
        .map_err(|_| "the file is damaged".to_owned())?
        .map_err(|error| error.to_string())
}

fn stored_type(field: &Type) -> Option<ParquetType> {
    let info = field.get_basic_info();
    if field.is_group() || (info.has_repetition() && info.repetition() == Repetition::REPEATED) {
        return None;
    }
    let mut ty = ParquetType {
        physical: field.get_physical_type().to_string(),
        precision: Some(field.get_precision()),
        scale: Some(field.get_scale().max(0)),
        ..ParquetType::default()
    };
    match info.logical_type_ref() {
        None if info.converted_type() == ConvertedType::NONE => {}
        None => ty.annotation = Some(info.converted_type().to_string()),
        Some(LogicalType::Unknown) => ty.annotation = Some("NULL".into()),
        Some(logical) => {
            // The library's variants have the specification's names.
            let variant = format!("{logical:?}").to_uppercase();
            ty.annotation = variant.split(['(', ' ']).next().map(String::from);
            match logical {
                LogicalType::Integer(integer) => ty.is_signed = Some(integer.is_signed),
                LogicalType::Time(time) | LogicalType::Timestamp(time) => {
                    ty.unit = Some(format!("{:?}", time.unit));
                    ty.is_adjusted_to_utc = Some(time.is_adjusted_to_u_t_c);
                }
                _ => {}
            }
        }
    }
    Some(ty)
}

type Cells = std::result::Result<Vec<Option<ParquetCell>>, ParquetError>;

fn read(reader: &mut ColumnReader, rows: usize) -> Cells {
    fn printed(value: &impl ToString) -> ParquetCell {
        ParquetCell::Text(value.to_string())
    }
    use ColumnReader::*;
    let bytes = |bytes: &[u8]| ParquetCell::Bytes(bytes.into());
    match reader {
        BoolColumnReader(reader) => read_values(reader, rows, printed),
        Int32ColumnReader(reader) => read_values(reader, rows, printed),
        Int64ColumnReader(reader) => read_values(reader, rows, printed),
        Int96ColumnReader(reader) => read_values(reader, rows, |v| printed(&nanoseconds(v))),
        FloatColumnReader(reader) => read_values(reader, rows, printed),
        DoubleColumnReader(reader) => read_values(reader, rows, printed),
        ByteArrayColumnReader(reader) => read_values(reader, rows, |v| bytes(v.data())),
        FixedLenByteArrayColumnReader(reader) => read_values(reader, rows, |v| bytes(v.data())),
    }
}

fn read_values<T: DataType>(
    reader: &mut ColumnReaderImpl<T>,
    rows: usize,
    cell: impl Fn(&T::T) -> ParquetCell,
) -> Cells {
    let (mut levels, mut values) = (Vec::new(), Vec::new());
    reader.read_records(rows, Some(&mut levels), None, &mut values)?;
    let mut values = values.iter().map(cell);
    // A column that cannot hold NULL has no levels. In another, level 0 is a NULL.
    if levels.is_empty() {
        return Ok(values.map(Some).collect());
    }
    let cell = |&level: &i16| if level == 0 { None } else { values.next() };
    Ok(levels.iter().map(cell).collect())
}

fn nanoseconds(value: &Int96) -> i128 {
    let [low, high, day] = [0, 1, 2].map(|at| value.data()[at]);
    (i128::from(day.cast_signed()) - EPOCH_DAY) * NANOS_PER_DAY
        + (i128::from(high) << 32 | i128::from(low))
}
