// Takes pictures of the live views, one for each state that it puts them in.

import { motion } from "../../draw/tween";
import type { Session } from "../../state/session";
import type { FrameWriter } from "./documents";
import { type Picture, rasterize, snapshot } from "./snapshot";
import { unrollTables } from "./unroll";

/** Subjects that are more than one view. */
const GROUPS: Record<string, string> = {
  stage: ".step-caption, .main .view",
  page: ".stages, .view, .step-caption, .timeline",
};

/** Resolves once the engine has answered every view, and the answers are drawn. */
export async function settled({ root, busy }: Session) {
  for (let calm = 0; calm < 3; ) {
    await new Promise(requestAnimationFrame);
    calm = root.dataset.pending || busy.peek() ? 0 : calm + 1;
  }
}

async function elementsOf(session: Session, subject: string): Promise<HTMLElement[]> {
  await settled(session);
  const elements = [
    ...session.root.querySelectorAll<HTMLElement>(GROUPS[subject] ?? `[data-view="${subject}"]`),
  ];
  if (elements.length === 0)
    throw new Error(
      `that view is not on the page at step ${session.step.peek()}: enlarge it first, and it stays for every step`,
    );
  return elements;
}

/** The last picture that was asked for. Each changes the views' sizes for a while, so they take turns. */
let taking: Promise<unknown> = Promise.resolve();

/** A picture of all that the views hold, also what is scrolled out of sight. */
export function takePicture(session: Session, subject: string): Promise<Picture> {
  async function take() {
    const elements = await elementsOf(session, subject);
    // In a picture of the whole page, the pane is only the frame.
    const unrolled = elements.filter(
      (each) => !GROUPS[subject] || each.matches(".main .view:not(.step-caption)"),
    );
    const rollUp = unrollTables(unrolled, session.root);
    try {
      await settled(session);
      return await snapshot(elements, session.root, { isTrimmed: true, unrolled });
    } finally {
      rollUp();
    }
  }
  const picture = taking.then(take, take);
  taking = picture;
  return picture;
}

/** In a recording, views that stand together keep their places from frame to frame. */
async function takeFrame(session: Session, subject: string): Promise<Picture> {
  const elements = await elementsOf(session, subject);
  return snapshot(elements, session.root, { isTrimmed: false, unrolled: GROUPS[subject] ? [] : elements });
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
      const picture = await takeFrame(session, subject);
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
