"""Writes the files beside this one, with types and encodings that DuckDB does not write. Needs pyarrow."""

import datetime
import decimal
import pathlib

import pyarrow as pa
import pyarrow.parquet as pq

HERE = pathlib.Path(__file__).parent
SMALL = {"store_schema": False, "write_statistics": False}
decimal.getcontext().prec = 80
D = decimal.Decimal


def table(**columns):
    return pa.table({name: pa.array([*values, None], type) for name, (type, values) in columns.items()})


ticks = [-1_000_000, 1_700_000_000_000]
types = table(
    nothing=(pa.null(), [None, None]),
    half=(pa.float16(), [1.5, -0.00006103515625]),
    exact_wide=(pa.decimal256(60, 10), [D("-" + "9" * 50 + ".0123456789"), D("0.0000000001")]),
    narrow=(pa.decimal128(5, 2), [D("-123.45"), D("0.01")]),
    time_ms=(pa.time32("ms"), [0, 86_399_999]),
    time_ns=(pa.time64("ns"), [1000, 86_399_999_999_000]),
    stamp_ms=(pa.timestamp("ms"), ticks),
    stamp_ns=(pa.timestamp("ns"), ticks),
    utc_ms=(pa.timestamp("ms", "Asia/Tokyo"), ticks),
    utc_ns=(pa.timestamp("ns", "UTC"), ticks),
    duration=(pa.duration("s"), [-1, 5]),
    fixed=(pa.binary(2), [b"\xff\x00", b"ab"]),
    exact_text=(pa.large_string(), ["\ufeffa", "\x00"]),
    refused_ns=(pa.timestamp("ns"), [0, 1]),
    refused_time=(pa.time64("ns"), [0, 1]),
    refused_list=(pa.list_(pa.int32()), [[1], []]),
    last=(pa.uint64(), [0, 2**64 - 1]),
)
pq.write_table(types, HERE / "types.parquet", **SMALL)

stamps = table(stamp=(pa.timestamp("us"), [datetime.datetime(1, 1, 1), datetime.datetime(1969, 12, 31, 23, 59, 59, 5)]))
pq.write_table(stamps, HERE / "int96.parquet", use_deprecated_int96_timestamps=True, **SMALL)

numbers = range(-20, 20)
columns = {
    "delta": (pa.int64(), [n * 2**58 for n in numbers], "DELTA_BINARY_PACKED"),
    "delta32": (pa.int32(), [n * 2**26 * (-1) ** (n % 2) for n in numbers], "DELTA_BINARY_PACKED"),
    "lengths": (pa.string(), ["é" * abs(n) for n in numbers], "DELTA_LENGTH_BYTE_ARRAY"),
    "prefixes": (pa.string(), [f"key{n}" for n in numbers], "DELTA_BYTE_ARRAY"),
    "split": (pa.float32(), [n / 10 for n in numbers], "BYTE_STREAM_SPLIT"),
    "split_int": (pa.int64(), list(numbers), "BYTE_STREAM_SPLIT"),
    "runs": (pa.bool_(), [n > 3 for n in numbers], "RLE"),
}
encoded = table(**{name: column[:2] for name, column in columns.items()})
encoded = encoded.append_column(pa.field("required", pa.int32(), nullable=False), pa.array(range(41), pa.int32()))
encodings = {name: column[2] for name, column in columns.items()}
for version in ["1.0", "2.0"]:
    path = HERE / f"encodings-{version[0]}.parquet"
    pq.write_table(encoded, path, use_dictionary=False, column_encoding=encodings, data_page_version=version, **SMALL)

twice = pa.Table.from_arrays([pa.array([1]), pa.array(["x"])], names=["a", "a"])
pq.write_table(twice, HERE / "same-names.parquet", **SMALL)
