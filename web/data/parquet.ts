// Decodes a Parquet file into columns of text, which the engine reads as their types.

import {
  parquetMetadataAsync,
  parquetReadObjects,
  parquetSchema,
  type SchemaElement,
  toJson,
} from "hyparquet";
import { compressors } from "hyparquet-compressors";
import type { TextColumn } from "../generated";

/** Rows are handed on this many at a time. */
const SLICE_ROWS = 20_000;
const TICKS_PER_SECOND = { MILLIS: 1_000n, MICROS: 1_000_000n, NANOS: 1_000_000_000n };

interface Reader {
  type: string;
  text: (value: unknown) => string;
}

/** A big-endian two's complement number. */
const signed = (bytes: Uint8Array) =>
  BigInt.asIntN(
    8 * bytes.length,
    bytes.reduce((number, byte) => (number << 8n) | BigInt(byte), 0n),
  );

function timestamp(ticks: bigint, perSecond: bigint): string {
  const fraction = ((ticks % perSecond) + perSecond) % perSecond;
  const seconds = new Date(Number((ticks - fraction) / perSecond) * 1000).toISOString().slice(0, 19);
  return `${seconds}.${String((fraction * 1_000_000n) / perSecond).padStart(6, "0")}`;
}

const opaque = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(toJson(value)));

/** The library would round decimals and timestamps to doubles, so it is told nothing of their meaning. */
function readerFor(element: SchemaElement): Reader {
  const { type, converted_type: converted, logical_type: logical } = element;
  const raw = (type: string, text: Reader["text"]) => {
    delete element.converted_type;
    delete element.logical_type;
    return { type, text };
  };
  if (element.num_children || element.repetition_type === "REPEATED") return { type: "OPAQUE", text: opaque };
  if (converted === "DECIMAL" || logical?.type === "DECIMAL") {
    const { precision = 38, scale = 0 } = logical?.type === "DECIMAL" ? logical : element;
    const digits = (value: unknown) => (value instanceof Uint8Array ? signed(value) : value);
    return raw(
      precision > 38 ? "DOUBLE" : `DECIMAL(${precision},${scale})`,
      (value) => `${digits(value)}e-${scale}`,
    );
  }
  if (converted === "DATE" || logical?.type === "DATE")
    return raw("DATE", (days) => new Date(Number(days) * 86_400_000).toISOString().slice(0, 10));
  if (logical?.type === "TIMESTAMP" || converted?.startsWith("TIMESTAMP")) {
    const unit =
      logical?.type === "TIMESTAMP" ? logical.unit : converted === "TIMESTAMP_MILLIS" ? "MILLIS" : "MICROS";
    return raw("TIMESTAMP", (ticks) => timestamp(ticks as bigint, TICKS_PER_SECOND[unit]));
  }
  if (converted === "UINT_64") return { type: "DECIMAL(20,0)", text: String };
  if (type === "INT96") return { type: "TIMESTAMP", text: (date) => (date as Date).toISOString() };
  if (type === "BOOLEAN") return { type, text: String };
  if (type === "INT32" && converted !== "UINT_32") return { type: "INTEGER", text: String };
  if (type === "INT32" || type === "INT64") return { type: "BIGINT", text: String };
  if (type === "FLOAT" || type === "DOUBLE") return { type: "DOUBLE", text: String };
  return { type: converted === "UTF8" || logical?.type === "STRING" ? "TEXT" : "OPAQUE", text: opaque };
}

/** The file's rows, a slice at a time, each with the share of the file that it completes. */
export async function* readParquet(blob: Blob): AsyncGenerator<{ columns: TextColumn[]; fraction: number }> {
  const file = {
    byteLength: blob.size,
    slice: (start: number, end?: number) => blob.slice(start, end).arrayBuffer(),
  };
  const metadata = await parquetMetadataAsync(file);
  const readers = parquetSchema(metadata).children.map(({ element }) => ({
    name: element.name,
    ...readerFor(element),
  }));
  const columnsOf = (rows: Record<string, unknown>[]) =>
    readers.map(({ name, type, text }) => ({
      name,
      type,
      cells: rows.map(({ [name]: value }) => (value === null || value === undefined ? null : text(value))),
    }));

  yield { columns: columnsOf([]), fraction: 0 };
  let rowStart = 0;
  for (const group of metadata.row_groups) {
    const rowEnd = rowStart + Number(group.num_rows);
    const rows = await parquetReadObjects({ file, metadata, compressors, utf8: false, rowStart, rowEnd });
    for (let first = 0; first < rows.length; first += SLICE_ROWS) {
      const fraction = (rowStart + first) / Number(metadata.num_rows);
      yield { columns: columnsOf(rows.slice(first, first + SLICE_ROWS)), fraction };
    }
    rowStart = rowEnd;
  }
}
