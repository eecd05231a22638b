// Undo and redo. It decides which changes a person takes for one.

import { batch, signal } from "@preact/signals";
import type { Moment } from "./moment";

/** The subject of moves along the timeline and of selections. Any run of them is one step, however slow. */
export const WALK = "walk";

const LENGTH = 200;
/** Changes of one subject that follow each other within this time (ms) are one step. */
const PAUSE = 800;

export class History {
  readonly past = signal<Moment[]>([]);
  readonly future = signal<Moment[]>([]);
  /** Counts the changes that the browser's Back should take back: every step but a walk. */
  readonly turns = signal(0);

  /** A pointer is down. */
  isPressed = false;

  private last = { subject: "", time: 0 };
  private group: { isRecorded: boolean } | undefined;

  /** Notes that the document is about to change from `before`. */
  record(before: Moment, subject: string): void {
    const time = performance.now();
    const isSoon = subject === WALK || this.isPressed || time - this.last.time < PAUSE;
    const continues = this.group?.isRecorded || (subject !== "" && subject === this.last.subject && isSoon);
    this.last = { subject, time };
    if (this.group) this.group.isRecorded = true;
    if (continues) return;
    batch(() => {
      this.past.value = [...this.past.peek().slice(1 - LENGTH), before];
      this.future.value = [];
      if (subject !== WALK) this.turns.value++;
    });
  }

  /** All changes until the returned function is called are one step. */
  join(): () => void {
    if (this.group) return () => {};
    const group = { isRecorded: false };
    this.group = group;
    return () => {
      if (this.group === group) this.group = undefined;
    };
  }

  /** A drag is one step however long it rests, and the next drag is another however soon it comes. */
  press(): void {
    this.isPressed = true;
    if (this.last.subject !== WALK) this.last.subject = "";
  }

  /** The engine's answer to a drag's last move may come after this. */
  release(): void {
    this.isPressed = false;
    this.last.time = performance.now();
  }

  undo = (now: Moment): Moment | undefined => this.travel(this.past, this.future, now);
  redo = (now: Moment): Moment | undefined => this.travel(this.future, this.past, now);

  private travel(from: History["past"], to: History["past"], now: Moment): Moment | undefined {
    const moment = from.peek().at(-1);
    if (!moment) return undefined;
    this.last.subject = "";
    this.group = undefined;
    from.value = from.peek().slice(0, -1);
    to.value = [...to.peek(), now];
    this.turns.value++;
    return moment;
  }

  /** Begins anew, or where a page that was reloaded left off. */
  reset(past: Moment[] = [], future: Moment[] = []): void {
    this.last.subject = "";
    this.past.value = past;
    this.future.value = future;
  }
}
