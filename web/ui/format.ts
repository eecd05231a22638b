// Numbers as people read them.

const DIGITS = 3;
/** Numbers that agree in so many digits differ only by the order in which they were added up. */
const MOST_DIGITS = 13;
const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";

const style = (options: Intl.NumberFormatOptions) =>
  new Intl.NumberFormat("en-US", { roundingMode: "halfEven", ...options });
const exact = style({ maximumSignificantDigits: 12 });

/** An exponent in superscript. */
export const raised = (power: string) => power.replace(/./g, (digit) => SUPERSCRIPTS[Number(digit)] ?? "⁻");

/** By count of significant digits, each made when it is first needed. */
const styles: { plain: Intl.NumberFormat; extreme: Intl.NumberFormat }[] = [];

function withDigits(value: number, digits: number): string {
  styles[digits] ??= {
    plain: style({
      maximumSignificantDigits: digits,
      maximumFractionDigits: 0,
      roundingPriority: "morePrecision",
    }),
    extreme: style({ maximumSignificantDigits: digits, notation: "scientific" }),
  };
  const size = Math.abs(value);
  const hasTooManyZeros = size >= 1e15 || (size > 0 && size < 1e-12);
  // Intl would round a double's shortest spelling. Rust rounds its true value, which more digits spell out.
  const text = styles[digits][hasTooManyZeros ? "extreme" : "plain"].format(
    value.toPrecision(40) as `${number}`,
  );
  return text.replace(/E(.+)/, (_, power) => `×10${raised(power)}`).replace("-", "−");
}

/** 0.0204, 2.5, 251, 48,776, 1.5×10¹⁸. The engine's captions write every number the same way, and a test holds us to it. */
export const formatNumber = (value: number) => withDigits(value, DIGITS);

/** Numbers that a sentence compares: 250.6 and 250.9, where each alone would be 251. */
export function formatApart<Values extends number[]>(...values: Values) {
  const written = (digits: number) => values.map((value) => withDigits(value, digits));
  const different = new Set(written(MOST_DIGITS)).size;
  let digits = DIGITS;
  while (new Set(written(digits)).size < different) digits++;
  return written(digits) as { [Index in keyof Values]: string };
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

/** As many names as fit in about so many characters: "a, b, c", "a, b and 15 more" or "17 tables". */
export function formatNames(names: string[], characters: number): string {
  if (names.join(", ").length <= characters + " and 1 more".length) return names.join(", ");
  const shown = names.filter((_, index) => names.slice(0, index + 1).join(", ").length <= characters);
  if (shown.length === 0) return plural(names.length, "table");
  return `${shown.join(", ")} and ${names.length - shown.length} more`;
}

/** The power of ten that each stands for. */
const SUFFIXES: Record<string, number> = {
  ...{ k: 3, m: 6, b: 9, t: 12, "%": -2 },
  ...{ thousand: 3, million: 6, billion: 9, trillion: 12 },
};

/** Reads what `formatNumber` writes and what people type: 1,200, 5k, 2 million, 1e6, 10%. NaN for anything else, "0,5" included. */
export function parseNumber(text: string): number {
  const plain = text
    .replace(/[\s_]/g, "")
    .replace(/×10([⁻⁰¹²³⁴-⁹]+)/, (_, power) => `e${power.normalize("NFKC")}`)
    .replaceAll("−", "-")
    .toLowerCase();
  const match =
    /^(-?(?:[1-9]\d{0,2}(?:,\d{3})+|\d*)(?:\.\d*)?)(?:e([+-]?\d+))?([kmbt%]|thousand|(?:m|b|tr)illion)?$/.exec(
      plain,
    );
  if (!match?.[1]) return Number.NaN;
  // The point is moved in the text, since 4.1 × 1e6 is 4,099,999.9999999995.
  const power = Number(match[2] ?? 0) + (SUFFIXES[match[3] ?? ""] ?? 0);
  return Number(`${match[1].replaceAll(",", "")}e${power}`);
}

export const clamp = (value: number, min: number, max: number) => Math.min(max, Math.max(min, value));

/** Joins the class names that apply. */
export const classes = (...names: (string | false | null | undefined)[]) => names.filter(Boolean).join(" ");

export type Role = "subgraph" | "complement" | "kept" | "dropped" | "bad" | "changed";

/** The class that sets `--role` and `--wash`. */
export const roleClass = (role: Role | null | undefined) => (role ? `role-${role}` : undefined);

export const seriesColor = (index: number) => `var(--series-${index % 8})`;

/** A name such as `work_mem` stays as it is. */
export const capitalized = (text: string) =>
  /^\w*_/.test(text) ? text : text.charAt(0).toUpperCase() + text.slice(1);
