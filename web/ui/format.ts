// Numbers as people read them.

const LOCALE = "en-US";
const whole = new Intl.NumberFormat(LOCALE, { maximumFractionDigits: 0 });
const tenths = new Intl.NumberFormat(LOCALE, { maximumFractionDigits: 1 });
const significant = new Intl.NumberFormat(LOCALE, { maximumSignificantDigits: 3 });
const compact = new Intl.NumberFormat(LOCALE, { notation: "compact", maximumSignificantDigits: 3 });
const exact = new Intl.NumberFormat(LOCALE, { maximumSignificantDigits: 12 });

/** 0.0204, 250.6, 50,000, 12.3M, 1.5e18: at least three significant digits. */
export function formatNumber(value: number): string {
  const size = Math.abs(value);
  if (!Number.isFinite(value)) return whole.format(value);
  if (size >= 1e15 || (size > 0 && size < 1e-4))
    return Number(value.toPrecision(3)).toExponential().replace("+", "");
  if (size >= 1e6) return compact.format(value);
  if (size >= 1000) return whole.format(value);
  return (size >= 100 ? tenths : significant).format(value);
}

/** For axes and other tight places: 50K. */
export function formatShort(value: number): string {
  const size = Math.abs(value);
  return size >= 1e4 && size < 1e15 ? compact.format(value) : formatNumber(value);
}

export const formatExact = (value: number) => exact.format(value);

export function formatMilliseconds(time: number): string {
  return time >= 1000
    ? `${significant.format(time / 1000)} s`
    : `${Number(time.toPrecision(time < 100 ? 2 : 3))} ms`;
}

export function formatBytes(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return `${significant.format(bytes / 1000 ** power)} ${["B", "kB", "MB", "GB"][power]}`;
}

/** "1 pair", "2,304 pairs". */
export const plural = (count: number, noun: string, nouns = `${noun}s`) =>
  `${formatNumber(count)} ${count === 1 ? noun : nouns}`;

/** A count of rows, in ever less room: "901,343 rows", "901,343", "901K". */
export const rowLabels = (rows: number) => [
  plural(rows, "row"),
  formatNumber(rows),
  formatShort(rows),
  formatShort(Number(rows.toPrecision(2))),
];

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
