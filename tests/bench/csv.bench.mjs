// Loading and analyzing a 100 MB CSV file in wasm, beside duckdb-wasm.

import assert from "node:assert/strict";
import { load } from "planscope";
import { rowsOf } from "../data/support.mjs";
import { figure, heading, race, verdict } from "./measure.mjs";
import { duckdbWasm } from "./peers.mjs";

const MEGABYTE = 1e6;

function salesFile(bytes) {
  let state = 1;
  const below = (bound) => {
    state = (state * 48271) % 2147483647;
    return state % bound;
  };
  const any = (words) => words[below(words.length)];
  const cities = ["Oxford", "São Paulo", '"Washington, D.C."', "Tokyo", "Lagos", "Zürich", "Lima"];
  const words = "late fragile gift wrap leave at the door call first second floor back entrance please".split(
    " ",
  );
  const file = Buffer.alloc(bytes + 1000);
  let length = file.write("id,customer,day,city,quantity,price,paid,email,note\n");
  for (let id = 1; length < bytes; id++) {
    const customer = below(200_000);
    const day = new Date(Date.UTC(2020, 0, 1 + below(1500))).toISOString().slice(0, 10);
    const note = below(5) ? Array.from({ length: 2 + below(6) }, () => any(words)).join(" ") : "";
    const price = (below(100_000) / 100).toFixed(2);
    const row = [
      id,
      customer,
      day,
      any(cities),
      1 + below(20),
      price,
      below(9) > 0,
      `user${customer}@example.com`,
      note,
    ];
    length += file.write(`${row}\n`, length);
  }
  return file.subarray(0, length);
}

const file = salesFile(100 * MEGABYTE);
const check = "SELECT count(*), count(DISTINCT email), count(note) FROM sales";
const engine = await load();
// Node counts a module's memory as external, and not as an array buffer.
const wasmBytes = () => process.memoryUsage().external - process.memoryUsage().arrayBuffers;

function ours() {
  engine.beginFiles(false);
  engine.commitFiles();
  engine.loadFile("sales.csv", file);
}

const before = wasmBytes();
ours();
const memory = wasmBytes() - before;

const duckdb = await duckdbWasm();
function theirs() {
  duckdb.database.registerFileBuffer("sales.csv", file);
  duckdb.query("DROP TABLE IF EXISTS sales; CREATE TABLE sales AS FROM read_csv('sales.csv'); ANALYZE");
  duckdb.database.dropFile("sales.csv");
}

const times = await race({ ours, theirs }, { rounds: 2, warmUp: 1 });
const expected = duckdb.query(check).get(0).toArray().map(Number);
assert.deepEqual(rowsOf(engine, { version: 1, dataset: "files", query: check }), [expected]);

heading(`Loading and analyzing a CSV file of ${Math.round(file.length / MEGABYTE)} MB`);
figure("Planscope", times.ours);
figure("duckdb-wasm", times.theirs);
verdict("Speed-up", times.theirs / times.ours, "×", { atLeast: 1 });
verdict("Planscope's peak memory over the file's size", memory / file.length, "×", { atMost: 3 });
