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

/** Takes 10,000, 5k, 4.1m, 10% and 1/3, and asks about a decimal comma. */
export function readNumber(text: string, rules: NumberRules = {}): number | Doubt {
  const { min = -Infinity, max = Infinity, whyMax, integer } = rules;
  const fits = (value: number) =>
    Number.isFinite(value) && value >= min && value <= max && (!integer || Number.isInteger(value));
  const value = parseFraction(text);
  if (fits(value)) return value;
  const guess = text.trim().replace(",", ".");
  if (Number.isNaN(value) && fits(parseFraction(guess))) return { message: `Did you mean ${guess}?`, guess };
  if (value > max && max >= FAR) return { message: `Type at most ${formatExact(max)}.` };
  if (value > max && whyMax) return { message: `Type at most ${formatExact(max)}. ${whyMax}` };
  return { message: `Type ${describe(rules)}.` };
}
