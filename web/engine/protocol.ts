// What the page and a planner worker say to each other.

import type { Engine, Run } from "../api";
import type { Diagnostic, Edit, Scenario } from "../generated";

export type { Engine, Run };

export type MethodOf<T> = {
  [K in keyof T]: T[K] extends (...args: never[]) => unknown ? K : never;
}[keyof T] &
  string;
export type ArgsOf<T, K extends keyof T> = T[K] extends (...args: infer A) => unknown ? A : never;
export type ResultOf<T, K extends keyof T> = T[K] extends (...args: never[]) => infer R ? Awaited<R> : never;

/** An object's methods, as they look from another thread. */
export type Remote<T> = { [K in MethodOf<T>]: (...args: ArgsOf<T, K>) => Promise<ResultOf<T, K>> };

/** Names a run by its whole input, so that a new worker can rebuild it. */
export interface RunKey {
  owner: number;
  generation: number;
  scenario: Scenario;
  /** Edits to make to the scenario first. */
  edits?: Edit[] | undefined;
}

export interface Call {
  /** Without a run, the method is the engine's. */
  run?: RunKey | undefined;
  method: string;
  args: unknown[];
  /** Calls of one batch with the same key are the same question, and are answered once. */
  key?: string | undefined;
  /** It changes the engine, so the runs made before it are out of date. */
  changesEngine?: boolean;
}

/** In place of a method: frees the runs of the owner that is its argument. */
export const RELEASE = "release";

export type Failure = Partial<Diagnostic> & { message: string; fileName?: string };
export const CANCELLED: Failure = { message: "cancelled" };

/** The scenario has no query yet, which is no mistake. */
export const lacksQuery = (failure: Failure | undefined) => failure?.reason === "there is no query to plan";

export type Reply = { value: unknown } | { failure: Failure };

export type ToWorker = { module: WebAssembly.Module } | { calls: Call[] };

export interface FromWorker {
  replies: Reply[];
  /** After a crash, which befell the last call that has a reply, the module's memory cannot be trusted. */
  crashed: boolean;
}

export function toFailure(error: unknown): Failure {
  if (error instanceof Error) return { ...error, message: error.message };
  if (typeof error === "object" && error && "message" in error) return error as Failure;
  return { message: String(error) };
}

/** An error about one of the user's files. Its message names the file. */
export class FileError extends Error {
  constructor(
    readonly fileName: string,
    cause: unknown,
  ) {
    const { message } = toFailure(cause);
    super(message.includes(fileName) ? message : `${fileName}: ${message}`, { cause });
  }
}

/** Such as `users.id`, or a file's name. */
const STARTS_WITH_NAME = /^\S+\.[a-z]\w/i;

/** An error as one line: its reason and its hint. */
export function describeFailure(error: unknown): string {
  const { reason, hint, message, fileName } = toFailure(error);
  const text = reason ?? message;
  const keepsCase = STARTS_WITH_NAME.test(text) || (fileName && text.startsWith(fileName));
  const sentence = keepsCase ? text : text.charAt(0).toUpperCase() + text.slice(1);
  return sentence + (hint ? ` (${hint})` : "");
}
