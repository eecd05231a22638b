// Numbers as people read them.

const style = (options: Intl.NumberFormatOptions) =>
  new Intl.NumberFormat("en-US", { roundingMode: "halfEven", ...options });
const belowOne = style({ maximumSignificantDigits: 3 });
const fromOne = style({
  maximumSignificantDigits: 4,
  maximumFractionDigits: 0,
  roundingPriority: "morePrecision",
});
const extreme = style({ notation: "scientific", minimumFractionDigits: 2, maximumFractionDigits: 2 });
const exact = style({ maximumSignificantDigits: 12 });

/** 0.0204, 250.6, 12,300,000, 1.50e18. The engine's captions write every number the same way, and a test holds us to it. */
export function formatNumber(value: number): string {
  const size = Math.abs(value);
  // Intl would round a double's shortest spelling. Rust rounds its true value, which more digits spell out.
  const digits = value.toPrecision(40) as `${number}`;
  if (size >= 1e15 || (size > 0 && size < 1e-6)) return extreme.format(digits).replace("E", "e");
  return (size < 1 ? belowOne : fromOne).format(digits).replace("-", "−");
}

/** For a tooltip, and for the givens of an exercise. */
export const formatExact = (value: number) => exact.format(value);

/** `value`, rounded to so many significant digits. */
export const significant = (value: number, digits: number) => Number(value.toPrecision(digits));

export const formatPercent = (share: number) => `${formatNumber(100 * share)}%`;

/** A measured time is not worth many digits. */
export function formatMilliseconds(time: number): string {
  if (time >= 1000) return `${formatNumber(significant(time / 1000, 3))} s`;
  return `${formatNumber(significant(time, time < 100 ? 2 : 3))} ms`;
}

export function formatBytes(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return `${formatNumber(significant(bytes / 1000 ** power, 3))} ${["B", "kB", "MB", "GB"][power]}`;
}

/** "1 pair", "2,304 pairs". */
export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  const text = formatNumber(count);
  return `${text} ${text === "1" ? noun : nouns}`;
}

/** An estimate can be a fraction of a row, and its digits would tell a reader nothing. */
const isUnderOne = (rows: number) => rows > 0 && rows < 1 && formatNumber(rows) !== "1";

/** "under 1 row", "1 row", "48,776 rows". */
export const formatRows = (rows: number) => (isUnderOne(rows) ? "under 1 row" : plural(rows, "row"));

/** A count of rows in a column or on an edge, where its noun is understood: "<1", "1", "48,776". */
export const formatRowCount = (rows: number) => (isUnderOne(rows) ? "<1" : formatNumber(rows));

/** A count of rows, with its noun and without. */
export const rowLabels = (rows: number) => [formatRows(rows), formatRowCount(rows)];

const SUFFIXES: Record<string, number> = { "": 1, k: 1e3, m: 1e6, b: 1e9, t: 1e12, "%": 0.01 };

/** Reads what `formatNumber` writes and what people type: 1,200, 5k, 1e6, 10%. NaN for anything else, "0,5" included. */
export function parseNumber(text: string): number {
  const match = /^(-?(?:[1-9]\d{0,2}(?:,\d{3})+|\d*)(?:\.\d*)?(?:e[+-]?\d+)?)([kmbt%]?)$/.exec(
    text.replace(/[\s_]/g, "").replace("−", "-").toLowerCase(),
  );
  if (!match?.[1]) return Number.NaN;
  return Number(match[1].replaceAll(",", "")) * (SUFFIXES[match[2] ?? ""] ?? 1);
}

export const clamp = (value: number, min: number, max: number) => Math.min(max, Math.max(min, value));

/** Joins the class names that apply. */
export const classes = (...names: (string | false | null | undefined)[]) => names.filter(Boolean).join(" ");

export type Role = "subgraph" | "complement" | "kept" | "dropped" | "bad" | "changed";

/** The class that sets `--role` and `--wash`. */
export const roleClass = (role: Role | null | undefined) => (role ? `role-${role}` : undefined);

export const seriesColor = (index: number) => `var(--series-${index % 8})`;

export const capitalized = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);
