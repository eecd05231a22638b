import { signal } from "@preact/signals";
import type { Session } from "../../../state/session";

/** Which lesson is open. The lessons themselves are loaded when first wanted. */
export class Course {
  /** A built-in lesson's name, or a teacher's own Markdown. */
  readonly source = signal<{ name: string } | { markdown: string }>();
  readonly section = signal(0);
  /** False after a link or a reload, which bring their own scenario and step. */
  leads = true;

  constructor(private readonly session: Session) {}

  open(source: Course["source"]["value"], section = 0, leads = true): void {
    this.leads = leads;
    this.section.value = section;
    this.source.value = source;
    if (source) this.session.dialog.value = undefined;
  }
}
