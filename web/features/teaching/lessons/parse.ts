// A lesson's Markdown, as scenarios and sections. `docs/teaching.md` describes the format.

import { Lexer, marked, type Token, type Tokens } from "marked";
import type { Scenario } from "../../../generated";

export interface Choice {
  /** Facts compared, or `yes` or `no`. */
  condition: string;
  text: Token[];
}

export interface Section {
  title: string;
  /** What the page shows when the section opens: a scenario's name, then a link's parameters. */
  show: string | undefined;
  /** Its Markdown. */
  text: string;
  before: Token[];
  /** A prediction. `after` stays hidden until it is made. */
  choices: Choice[];
  after: Token[];
}

export interface Lesson {
  title: string;
  scenarios: Map<string, Scenario>;
  sections: Section[];
}

export function scenarioOf(lesson: Lesson, name: string): Scenario {
  const scenario = lesson.scenarios.get(name);
  if (!scenario) throw new Error(`the lesson defines no scenario “${name}”`);
  return scenario;
}

const FACT = /\{\{((?:(?!\n\s*\n|```).)+?)\}\}/gs;
const SEALED_FACT = /\{\{([\d,]+)\}\}/;

/** Markdown would take a fact's `*`, `\` or `|` for its own, so each fact goes through it as character codes. */
const sealFacts = (markdown: string) =>
  markdown.replace(FACT, (_, fact: string) => `{{${Array.from(fact, (letter) => letter.codePointAt(0))}}}`);

/** The parts of a token's text: plain text at the even places, and facts at the odd ones. */
export const splitAtFacts = (text: string) =>
  text
    .split(SEALED_FACT)
    .map((part, index) => (index % 2 ? String.fromCodePoint(...part.split(",").map(Number)) : part));

const unsealed = (text: string) =>
  splitAtFacts(text)
    .map((part, index) => (index % 2 ? `{{${part}}}` : part))
    .join("");

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** RFC 7386: objects merge, null deletes, and anything else replaces. */
function mergePatch(base: unknown, patch: unknown): unknown {
  if (!isObject(patch)) return patch;
  const old = isObject(base) ? base : {};
  const merged = Object.entries({ ...old, ...patch }).filter(([, value]) => value !== null);
  return Object.fromEntries(
    merged.map(([key, value]) => [key, Object.hasOwn(patch, key) ? mergePatch(old[key], value) : value]),
  );
}

/** Takes a block headed `json NAME`, `sql NAME` or `schema NAME`, perhaps with `from BASE`. False for any other. */
function define(scenarios: Lesson["scenarios"], { lang = "", text: sealed }: Tokens.Code): boolean {
  const text = unsealed(sealed);
  const [, kind, name, base] = /^(json|sql|schema) +([\w-]+)(?: +from +([\w-]+))?$/.exec(lang) ?? [];
  if (!name) return false;
  if (base && !scenarios.has(base))
    throw new Error(`${name} starts from ${base}, which no block above defines`);
  try {
    const patch = kind === "json" ? JSON.parse(text) : { [kind === "sql" ? "query" : "schema"]: text };
    scenarios.set(name, mergePatch(scenarios.get(base ?? name) ?? { version: 1 }, patch) as Scenario);
  } catch (error) {
    throw new Error(`the scenario ${name} is not JSON: ${(error as Error).message}`);
  }
  return true;
}

function choicesIn({ items }: Tokens.List): Choice[] {
  const choices = items.flatMap(({ text }) => {
    const [, condition, rest] = /^\{([^{}]+)\}\s+(.+)$/s.exec(text) ?? [];
    return condition && rest ? [{ condition, text: Lexer.lexInline(rest) }] : [];
  });
  return choices.length === items.length ? choices : [];
}

/** The target of the link that shows how a section's prediction turns out, if it marks one. */
export function answerIn({ after }: Section): string | undefined {
  const targets: string[] = [];
  marked.walkTokens(after, (token) => {
    if (token.type === "link" && /^#.*&answer(&|$)/.test(token.href)) targets.push(token.href.slice(1));
  });
  return targets[0];
}

function addTo(section: Section, token: Token) {
  section.text += token.raw;
  if (section.choices.length > 0) return void section.after.push(token);
  if (token.type === "list") section.choices = choicesIn(token as Tokens.List);
  if (section.choices.length === 0) section.before.push(token);
}

export function parseLesson(markdown: string): Lesson {
  const lesson: Lesson = { title: "", scenarios: new Map(), sections: [] };
  // A Mac keyboard easily types a no-break space after "#", and the heading would be lost.
  const source = sealFacts(markdown.replace(/^(#+)\u00a0/gm, "$1 "));
  for (const token of Lexer.lex(source) as Tokens.Generic[]) {
    const section = lesson.sections.at(-1);
    if (token.type === "code" && define(lesson.scenarios, token as Tokens.Code)) continue;
    if (token.type === "heading" && token.depth === 1) {
      lesson.title = unsealed(token.text);
    } else if (token.type === "heading" && token.depth === 2) {
      const [, title = "", show] = /^(.*?)\s*(?:\{([^{}]+)\})?$/.exec(unsealed(token.text)) ?? [];
      lesson.sections.push({ title, show, text: "", before: [], choices: [], after: [] });
    } else if (section) {
      addTo(section, token);
    }
  }
  if (!lesson.title || lesson.sections.length === 0)
    throw new Error("a lesson needs a “# Title” and at least one “## Section”");
  return lesson;
}
