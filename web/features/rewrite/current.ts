import { effect, untracked } from "@preact/signals";
import type { PassRange } from "../../generated";
import { useSession } from "../../state/hooks";
import type { Session } from "../../state/session";

const passAt = (passes: PassRange[], step: number) =>
  passes.findIndex(({ first, last }) => first <= step && step <= last);

/** The position of the pass that the step belongs to; -1 before the first pass and after the last. */
export function useCurrentPass(): number {
  const { planned, step } = useSession();
  return passAt(planned.value?.outline.passes ?? [], step.value);
}

/** Which run of its pass a position is, since two passes run twice. */
export const turnOf = (passes: { name: string }[], position: number) =>
  passes.slice(0, position).filter(({ name }) => name === passes[position]?.name).length;

/** Calls `then` as soon as planning has ended, before anything is drawn. */
function whenPlanned({ busy }: Session, then: () => void): Promise<void> {
  return new Promise((resolve) => {
    const stop = effect(() => {
      if (busy.value) return;
      untracked(then);
      resolve();
      queueMicrotask(() => stop());
    });
  });
}

/** Changes the pipeline and stays at the step's pass, though the steps before it may become more or fewer. */
export function changePipeline(session: Session, change: () => void): Promise<void> {
  const [before, step] = [session.planned.peek()?.outline.passes ?? [], session.step.peek()];
  const index = passAt(before, step);
  const [pass, position] = [before[index], session.position.peek()];
  return session.change(async () => {
    change();
    // Planning starts once the changes above are made.
    await Promise.resolve();
    const scenario = session.scenario.peek();
    await whenPlanned(session, () => {
      const planned = session.planned.peek();
      if (!pass || planned?.scenario !== scenario || session.position.peek() !== position) return;
      const same = planned.outline.passes.filter(({ name }) => name === pass.name)[turnOf(before, index)];
      if (same)
        session.goTo(step === pass.last ? same.last : Math.min(same.last, same.first + step - pass.first));
    });
  });
}
