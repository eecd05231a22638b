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

pub fn load(
    draft: &mut Draft,
    name: &str,
    file: File,
    reader: &mut crate::files::Reader,
) -> Result<()> {
    let unreadable =
        |complaint: String| Error::input(format!("it cannot be read as Parquet: {complaint}"));
    let file = decoding(|| SerializedFileReader::new(file)).map_err(unreadable)?;
    let schema = file.metadata().file_metadata().schema_descr();
    let fields = schema.root_schema().get_fields();
    let mut load_slice =
        |rows: usize, cells: &mut dyn FnMut(usize) -> Decoded<Vec<Option<ParquetCell>>>| {
            let column = |(position, field): (usize, &std::sync::Arc<Type>)| {
                let mut column = ParquetColumn {
                    name: field.name().into(),
                    ty: stored_type(field),
                    cells: Vec::new(),
                    failure: None,
                };
                if column.ty.is_some() {
                    match cells(position) {
                        Ok(cells) => column.cells = cells,
                        Err(complaint) => column.failure = Some(complaint),
                    }
                }
                column
            };
            let slice = ParquetSlice {
                rows,
                columns: fields.iter().enumerate().map(column).collect(),
            };
            let report = draft.load_rows(name, LoadedRows::from_parquet(slice)?)?;
            reader.note(name, &report.notes);
            Ok::<_, Error>(())
        };

    if file
        .metadata()
        .row_groups()
        .iter()
        .all(|group| group.num_rows() == 0)
    {
        // It still has its columns.
        load_slice(0, &mut |_| Ok(Vec::new()))?;
    }
    for index in 0..file.num_row_groups() {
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
            load_slice(rows, &mut |position| {
                let reader = readers[position]
                    .as_mut()
                    .map_err(|complaint| complaint.clone())?;
                let cells = decoding(|| read(reader, rows));
                if let Err(complaint) = &cells {
                    readers[position] = Err(complaint.clone());
                }
                cells
            })?;
        }
    }
    Ok(())
}

/// Calls the library, which panics on some damaged files.
fn decoding<T>(call: impl FnOnce() -> std::result::Result<T, ParquetError>) -> Decoded<T> {
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let outcome = panic::catch_unwind(AssertUnwindSafe(call));
    panic::set_hook(hook);
    outcome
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
    match reader {
        ColumnReader::BoolColumnReader(reader) => read_values(reader, rows, printed),
        ColumnReader::Int32ColumnReader(reader) => read_values(reader, rows, printed),
        ColumnReader::Int64ColumnReader(reader) => read_values(reader, rows, printed),
        ColumnReader::Int96ColumnReader(reader) => {
            read_values(reader, rows, |value| printed(&nanoseconds(value)))
        }
        ColumnReader::FloatColumnReader(reader) => read_values(reader, rows, printed),
        ColumnReader::DoubleColumnReader(reader) => read_values(reader, rows, printed),
        ColumnReader::ByteArrayColumnReader(reader) => read_values(reader, rows, |value| {
            ParquetCell::Bytes(value.data().into())
        }),
        ColumnReader::FixedLenByteArrayColumnReader(reader) => read_values(reader, rows, |value| {
            ParquetCell::Bytes(value.data().into())
        }),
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
    Ok(levels
        .iter()
        .map(|&level| if level == 0 { None } else { values.next() })
        .collect())
}

fn nanoseconds(value: &Int96) -> i128 {
    let [low, high, day] = [0, 1, 2].map(|at| value.data()[at]);
    (i128::from(day.cast_signed()) - EPOCH_DAY) * NANOS_PER_DAY
        + (i128::from(high) << 32 | i128::from(low))
}
