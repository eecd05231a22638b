// What a number field makes of its text.

import { formatExact, parseNumber } from "./format";

export interface NumberRules {
  min?: number | undefined;
  max?: number | undefined;
  /** A sentence for someone who types more than `max`. */
  whyMax?: string | undefined;
  integer?: boolean | undefined;
}

/** Why a field's text is not taken. With a `guess`, the text that was probably meant, it is a question. */
export interface Doubt {
  message: string;
  guess?: string;
}

/** No one means a limit as far out as this, so a message leaves it out. */
const FAR = 1e15;

function describe({ min = -FAR, max = FAR, integer }: NumberRules): string {
  const kind = integer ? "a whole number" : "a number";
  if (min <= -FAR) return kind;
  if (max >= FAR) return `${kind} of at least ${formatExact(min)}`;
  return `${kind} from ${formatExact(min)} to ${formatExact(max)}`;
}

/** NaN for what is no number. */
export function parseFraction(text: string): number {
  const [top = "", bottom = "1", ...more] = text.split("/");
  return more.length > 0 ? Number.NaN : parseNumber(top) / parseNumber(bottom);
}

/** The ways to write a number, of which a message shows those that the field would take. */
const SAMPLES = ["10,000", "5k", "0.25", "25%", "1/4"];

const either = new Intl.ListFormat("en-GB", { type: "disjunction" });

/** Much of the world writes 1.000.000,5 for 1,000,000.5. */
function withMarksExchanged(text: string): string {
  return text.trim().replace(/[.,]/g, (mark) => (mark === "." ? "," : "."));
}

/** Takes 10,000, 5k, 4.1m, 10% and 1/3, and asks about a decimal comma or points between thousands. */
export function readNumber(text: string, rules: NumberRules = {}): number | Doubt {
  const { min = -Infinity, max = Infinity, whyMax, integer } = rules;
  const fits = (value: number) =>
    Number.isFinite(value) && value >= min && value <= max && (!integer || Number.isInteger(value));
  const value = parseFraction(text);
  if (fits(value)) return value;
  const guess = withMarksExchanged(text);
  if (Number.isNaN(value) && fits(parseFraction(guess))) return { message: `Did you mean ${guess}?`, guess };
  if (value > max && max >= FAR) return { message: `Type at most ${formatExact(max)}.` };
  if (value > max && whyMax) return { message: `Type at most ${formatExact(max)}. ${whyMax}` };
  const isUnreadable = Number.isNaN(value) && Number.isNaN(parseFraction(guess)) && guess !== "";
  if (!isUnreadable) return { message: `Type ${describe(rules)}.` };
  const samples = SAMPLES.filter((sample) => fits(parseFraction(sample))).slice(0, 3);
  const such = samples.length > 0 ? `, such as ${either.format(samples)}` : "";
  return { message: `“${text.trim()}” cannot be read as a number. Type ${describe(rules)}${such}.` };
}
