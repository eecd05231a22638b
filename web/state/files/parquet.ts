// Decodes a Parquet file into the numbers and bytes that it stores. The engine says what they mean.

import {
  type AsyncBuffer,
  type FileMetaData,
  parquetMetadataAsync,
  parquetReadObjects,
  parquetSchema,
  type RowGroup,
  type SchemaElement,
  type SchemaTree,
} from "hyparquet";
import { compressors } from "hyparquet-compressors";
import type { FileReport, ParquetCell, ParquetColumn, ParquetSlice, ParquetType } from "../../generated";

/** Rows are handed on this many at a time. */
const SLICE_ROWS = 20_000;

const utf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

function storedType(element: SchemaElement): ParquetType | null {
  const { type, converted_type: converted, logical_type: logical, precision, scale } = element;
  if (!type || element.num_children || element.repetition_type === "REPEATED") return null;
  const stored = { physical: type, annotation: logical?.type ?? converted, precision, scale };
  switch (logical?.type) {
    case "DECIMAL":
      return { ...stored, precision: logical.precision, scale: logical.scale };
    case "INTEGER":
      return { ...stored, isSigned: logical.isSigned };
    case "TIME":
    case "TIMESTAMP":
      return { ...stored, unit: logical.unit, isAdjustedToUtc: logical.isAdjustedToUTC };
    default:
      return stored;
  }
}

function cellOf(value: unknown): ParquetCell | null {
  if (value === null) return null;
  if (!(value instanceof Uint8Array)) return Object.is(value, -0) ? "-0" : String(value);
  // Bytes are mostly text, which crosses to the engine far more quickly as such.
  try {
    return utf8.decode(value);
  } catch {
    return [...value];
  }
}

const leavesOf = ({ children }: SchemaTree): number =>
  children.length === 0 ? 1 : children.reduce((sum, child) => sum + leavesOf(child), 0);

/**
 * One column of one row group. The library is shown a file of that column alone, so that a failure is the
 * column's, and with no annotation, since it would round decimals and timestamps to doubles.
 */
async function readChunk(
  file: AsyncBuffer,
  whole: FileMetaData,
  group: RowGroup,
  leaf: number,
  { type, type_length, repetition_type }: SchemaElement,
): Promise<unknown[]> {
  const chunk = group.columns[leaf];
  if (!chunk?.meta_data || chunk.meta_data.type !== type) throw new Error("the file is damaged");
  const metadata: FileMetaData = {
    ...whole,
    schema: [
      { name: "root", num_children: 1 },
      { name: "value", type, type_length, repetition_type },
    ],
    num_rows: group.num_rows,
    row_groups: [
      { ...group, columns: [{ ...chunk, meta_data: { ...chunk.meta_data, path_in_schema: ["value"] } }] },
    ],
  };
  const parsers = { timestampFromNanoseconds: (nanoseconds: bigint) => nanoseconds };
  const rows = await parquetReadObjects({ file, metadata, compressors, parsers, utf8: false });
  // The library reads past the end of a damaged page or dictionary without complaint.
  if (rows.some(({ value }) => value === undefined)) throw new Error("the file is damaged");
  return rows.map(({ value }) => value);
}

/** The file's rows, a slice at a time, each with the share of the file that comes before it. */
export async function* readParquet(blob: Blob): AsyncGenerator<{ slice: ParquetSlice; fraction: number }> {
  const file = {
    byteLength: blob.size,
    async slice(start: number, end = blob.size) {
      // A damaged file can point anywhere. The library then finds no bytes, and says so.
      const isInside = start >= 0 && start <= end && end <= blob.size;
      return isInside ? blob.slice(start, end).arrayBuffer() : new ArrayBuffer(0);
    },
  };
  const metadata = await parquetMetadataAsync(file, { geoparquet: false });
  const fields = parquetSchema(metadata).children;
  const columns = fields.map(
    ({ element }): ParquetColumn => ({
      name: element.name,
      type: storedType(element),
      cells: [],
      failure: null,
    }),
  );

  // A file with no rows still has its columns.
  if (metadata.row_groups.every(({ num_rows }) => num_rows <= 0))
    yield { slice: { rows: 0, columns }, fraction: 0 };
  let done = 0;
  for (const group of metadata.row_groups) {
    const decoded: (ParquetColumn & { values: unknown[] })[] = [];
    let leaf = 0;
    for (const [position, field] of fields.entries()) {
      const column = { ...(columns[position] as ParquetColumn), values: [] as unknown[] };
      try {
        if (column.type) column.values = await readChunk(file, metadata, group, leaf, field.element);
      } catch (error) {
        column.failure = error instanceof Error ? error.message : String(error);
      }
      decoded.push(column);
      leaf += leavesOf(field);
    }
    const total = Number(group.num_rows);
    for (let first = 0; first < total; first += SLICE_ROWS) {
      const rows = Math.min(SLICE_ROWS, total - first);
      const sliced = decoded.map(({ values, ...column }) => ({
        ...column,
        cells: values.slice(first, first + rows).map(cellOf),
      }));
      yield { slice: { rows, columns: sliced }, fraction: done / Number(metadata.num_rows) };
      done += rows;
    }
  }
}

/** The report of a file, from those of its slices. */
export const wholeReport = (slices: FileReport[]): FileReport => ({
  ...(slices[0] as FileReport),
  rows: slices.reduce((sum, { rows }) => sum + rows, 0),
  notes: slices.flatMap(({ notes }) => notes),
});
