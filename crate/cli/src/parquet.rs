//! Parquet files on the command line. The page decodes them in JavaScript, to keep the engine small.

use std::fs::File;

use parquet::basic::{ConvertedType, LogicalType, Repetition, Type as Physical};
use parquet::errors::ParquetError;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::Field;
use parquet::schema::types::Type;
use planscope::database::Draft;
use planscope::import::{LoadedRows, TextColumn};
use planscope::{DataType, Error, Result, Value};

const SLICE_ROWS: usize = 20_000;

pub fn load(draft: &mut Draft, name: &str, file: File) -> Result<()> {
    let unreadable = |error: ParquetError| Error::input(format!("it cannot be read as Parquet: {error}"));
    let reader = SerializedFileReader::new(file).map_err(unreadable)?;
    let fields = reader.metadata().file_metadata().schema().get_fields();
    let mut rows = reader.get_row_iter(None).map_err(unreadable)?.peekable();
    loop {
        let column =
            |field: &Type| TextColumn { name: field.name().into(), ty: data_type(field), cells: Vec::new() };
        let mut columns: Vec<_> = fields.iter().map(|field| column(field)).collect();
        for row in rows.by_ref().take(SLICE_ROWS) {
            for (column, (_, field)) in columns.iter_mut().zip(row.map_err(unreadable)?.get_column_iter()) {
                column.cells.push(text(field, column.ty));
            }
        }
        draft.load_rows(name, LoadedRows::from_text(columns)?)?;
        if rows.peek().is_none() {
            return Ok(());
        }
    }
}

fn data_type(field: &Type) -> DataType {
    let info = field.get_basic_info();
    if field.is_group() || info.repetition() == Repetition::REPEATED {
        return DataType::Opaque("parquet");
    }
    if matches!(info.logical_type_ref(), Some(LogicalType::Timestamp { .. })) {
        return DataType::TIMESTAMP;
    }
    match (info.converted_type(), field.get_physical_type()) {
        (ConvertedType::DECIMAL, _) if field.get_precision() <= 38 => DataType::Decimal {
            precision: Some(field.get_precision() as u16),
            scale: field.get_scale() as u16,
        },
        (ConvertedType::DECIMAL, _) | (_, Physical::FLOAT | Physical::DOUBLE) => DataType::Double,
        (ConvertedType::DATE, _) => DataType::Date,
        (ConvertedType::TIMESTAMP_MILLIS | ConvertedType::TIMESTAMP_MICROS, _) | (_, Physical::INT96) => {
            DataType::TIMESTAMP
        }
        (ConvertedType::TIME_MILLIS | ConvertedType::TIME_MICROS, _) => DataType::Opaque("parquet"),
        (ConvertedType::UINT_64, _) => DataType::decimal(20, 0),
        (ConvertedType::UINT_32, _) | (_, Physical::INT64) => DataType::BigInt,
        (ConvertedType::UTF8, _) => DataType::Text,
        (_, Physical::INT32) => DataType::Integer,
        (_, Physical::BOOLEAN) => DataType::Boolean,
        _ => DataType::Opaque("parquet"),
    }
}

fn text(field: &Field, ty: DataType) -> Option<String> {
    Some(match *field {
        Field::Null => return None,
        Field::Str(ref text) => text.clone(),
        Field::Float(number) => f64::from(number).to_string(),
        Field::Double(number) => number.to_string(),
        Field::Date(days) => Value::Date(days).to_string(),
        Field::TimestampMillis(millis) => Value::Timestamp(millis.saturating_mul(1000)).to_string(),
        Field::TimestampMicros(micros) => Value::Timestamp(micros).to_string(),
        Field::Long(nanos) if ty == DataType::TIMESTAMP => {
            Value::Timestamp(nanos.div_euclid(1000)).to_string()
        }
        ref other => other.to_string(),
    })
}
