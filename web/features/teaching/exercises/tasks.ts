// Makes the problems of a set.

import { estimateJoin } from "./estimate";
import { type Exercise, Random, type Tools } from "./exercise";
import { moveFilter } from "./filter";
import type { Task } from "./print";
import { beatOptimizer, fillMemo, nextPair } from "./search";
import { type ExerciseSet, KINDS, type Kind } from "./set";

const MAKERS: Record<Kind, (tools: Tools) => Promise<Exercise>> = {
  estimate: estimateJoin,
  pair: nextPair,
  memo: fillMemo,
  filter: moveFilter,
  beat: beatOptimizer,
};

const statement = ({ question, sql, tables }: Exercise) => JSON.stringify([question, sql, tables]);

/** The same set always gives the same problems, and no problem twice. */
export async function makeTasks(set: ExerciseSet, engines: Omit<Tools, "random">): Promise<Task[]> {
  async function ofKind(kind: Kind): Promise<Task[]> {
    const tasks: Task[] = [];
    for (let number = 0; number < set.each; number++) {
      const id = `${set.seed} ${kind} ${number}`;
      const tools = { ...engines, random: new Random(id) };
      let exercise = await MAKERS[kind](tools);
      while (tasks.map(statement).includes(statement(exercise))) exercise = await MAKERS[kind](tools);
      tasks.push({ id, title: KINDS[kind], ...exercise });
    }
    return tasks;
  }
  return (await Promise.all(set.kinds.map(ofKind))).flat();
}
