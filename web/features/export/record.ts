// Takes pictures of the live views, one for each state that it puts them in.

import { motion } from "../../draw/tween";
import type { Session } from "../../state/session";
import type { FrameWriter } from "./documents";
import { type Picture, rasterize, snapshot } from "./snapshot";

/** Subjects that are more than one view. */
const GROUPS: Record<string, string> = {
  stage: ".step-caption, .main .view",
  page: ".stages, .view, .step-caption, .timeline",
};

/** Resolves once the engine has answered every view, and the answers are drawn. */
export async function settled({ root, busy }: Session) {
  for (let calm = 0; calm < 2; ) {
    await new Promise(requestAnimationFrame);
    calm = root.dataset.pending || busy.peek() ? 0 : calm + 1;
  }
}

export async function takePicture(
  session: Session,
  subject: string,
  { isTrimmed = false } = {},
): Promise<Picture> {
  await settled(session);
  const elements = [
    ...session.root.querySelectorAll<HTMLElement>(GROUPS[subject] ?? `[data-view="${subject}"]`),
  ];
  if (elements.length === 0)
    throw new Error(
      `that view is not on the page at step ${session.step.peek()}: enlarge it first, and it stays for every step`,
    );
  return snapshot(elements, session.root, isTrimmed);
}

/** Each of `states` puts the page in one state. Afterwards the page is as it was. */
export async function record(
  session: Session,
  subject: string,
  states: (() => void)[],
  writer: FrameWriter,
  onFrame: (done: number) => void,
  signal: AbortSignal,
): Promise<Blob | undefined> {
  const giveBack = session.lend();
  motion.still = true;
  try {
    let size: Picture | undefined;
    for (const [index, enter] of states.entries()) {
      if (signal.aborted) return undefined;
      enter();
      const picture = await takePicture(session, subject);
      size ??= picture;
      const context = await rasterize(picture, writer.scale, size);
      await writer.add(context.getImageData(0, 0, context.canvas.width, context.canvas.height));
      onFrame(index + 1);
    }
    return writer.finish();
  } finally {
    motion.still = false;
    giveBack();
  }
}

/** Moves a slider from end to end, as a hand would. */
export function sweepStates(slider: HTMLInputElement, frames: number): (() => void)[] {
  const [min, max] = [Number(slider.min), Number(slider.max)];
  return Array.from({ length: frames }, (_, frame) => () => {
    slider.valueAsNumber = min + ((max - min) * frame) / (frames - 1);
    slider.dispatchEvent(new Event("input", { bubbles: true }));
  });
}
