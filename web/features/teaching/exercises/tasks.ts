// Makes the problems of a set.

import { estimateJoin } from "./estimate";
import { Dice, type Exercise, type Workshop } from "./exercise";
import { moveFilter } from "./filter";
import type { Task } from "./print";
import { beatOptimizer, fillMemo, nextPair } from "./search";
import { KINDS, type Kind, type SheetPlan } from "./sheet";

const MAKERS: Record<Kind, (workshop: Workshop) => Promise<Exercise>> = {
  estimate: estimateJoin,
  pair: nextPair,
  memo: fillMemo,
  filter: moveFilter,
  beat: beatOptimizer,
};

const statement = ({ question, sql, tables }: Exercise) => JSON.stringify([question, sql, tables]);

/** The same plan always gives the same problems, and no problem twice. */
export async function makeTasks(plan: SheetPlan, tools: Omit<Workshop, "dice">): Promise<Task[]> {
  async function ofKind(kind: Kind): Promise<Task[]> {
    const tasks: Task[] = [];
    for (let number = 0; number < plan.each; number++) {
      const id = `${plan.seed} ${kind} ${number}`;
      const workshop = { ...tools, dice: new Dice(id) };
      let exercise = await MAKERS[kind](workshop);
      while (tasks.map(statement).includes(statement(exercise))) exercise = await MAKERS[kind](workshop);
      tasks.push({ id, title: KINDS[kind], ...exercise });
    }
    return tasks;
  }
  return (await Promise.all(plan.kinds.map(ofKind))).flat();
}
