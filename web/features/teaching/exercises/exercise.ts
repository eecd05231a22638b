import type { Engine, Remote, Run } from "../../../engine/protocol";
import type { GraphProblem, Scenario } from "../../../generated";
import type { Moment } from "../../../state/moment";
import { formatExact, significant } from "../../../ui/format";
import { readNumber } from "../../../ui/read-number";
import type { Attempt } from "./set";

export interface Exercise {
  question: string;
  /** What the reader must know to answer. */
  rules?: string[];
  sql?: string;
  /** Drawn on the screen. The text says the same, for paper. */
  graph?: GraphProblem;
  /** The first row of each is its header. */
  tables: string[][][];
  /** A field with choices is picked from; the others are typed. */
  fields: { label: string; answer: string; choices?: string[] }[];
  /** Rejects if an answer cannot be read. */
  check(answers: string[]): Promise<NonNullable<Attempt["verdict"]>>;
  /** The engine's own account of the answer, a line at a time. */
  worked: string[];
  /** Where to see it in the views. */
  moment: Moment;
}

/** What an exercise is made from. Chance picks the problem; every answer is the engine's. */
export interface Tools {
  random: Random;
  engine: Remote<Engine>;
  runOf(scenario: Scenario): Remote<Run>;
}

/** Seeded with text (FNV-1a, then mulberry32), so that a link gives everyone the same problems. */
export class Random {
  private state: number;

  constructor(seed: string) {
    this.state = [...seed].reduce(
      (hash, letter) => Math.imul(hash ^ letter.charCodeAt(0), 16777619),
      2166136261,
    );
  }

  below(bound: number): number {
    this.state = (this.state + 0x6d2b79f5) | 0;
    let bits = Math.imul(this.state ^ (this.state >>> 15), this.state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) % bound;
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.below(choices.length)] as T;
  }
}

/** Fields for numbers, each right if it is within 1% of the engine's. */
export function askNumbers(wanted: [label: string, value: number][]): Pick<Exercise, "fields" | "check"> {
  return {
    fields: wanted.map(([label, value]) => ({ label, answer: formatExact(significant(value, 8)) })),
    async check(answers) {
      const right = wanted.map(([label, value], index) => {
        const typed = readNumber(answers[index] ?? "");
        if (typeof typed === "object") throw new Error(`“${label}” cannot be read. ${typed.message}`);
        return Math.abs(typed - value) <= 0.01 * value;
      });
      return { right };
    },
  };
}

/** Every step of a stage. */
export async function stepsOf(run: Remote<Run>, stage: string) {
  const { first = 0, count = 0 } = (await run.outline()).stages.find(({ id }) => id === stage) ?? {};
  return Promise.all(Array.from({ length: count }, (_, offset) => run.step(first + offset)));
}
