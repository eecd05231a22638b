// Where a talk's bookmarks are kept.

import { computed, type ReadonlySignal, signal } from "@preact/signals";
import type { Scenario } from "../../generated";
import { views } from "../../registry";
import { type Sending, toSend } from "../../state/carried";
import { applyChanges, byPlace, type Changes, newId, Records } from "../../state/records";
import { smallStore } from "../../state/storage";
import type { Bookmark } from "../share/saved-page";

/** A talk is given in the order of its bookmarks' places. */
export interface Placed extends Bookmark {
  place: number;
}

export interface Bookmarks {
  /** By id. */
  all: ReadonlySignal<Map<string, Placed>>;
  change(changes: Changes<Placed>): Promise<void>;
  problem(consequence: string): Error | undefined;
}

/** A saved talk holds only the material that its slides show. */
export const asSlide = (): Sending => ({ views, isBare: true });

/** The talk that is being made in this browser, which all its tabs share. */
export function browsersTalk(): Bookmarks {
  const records = new Records<Placed>(smallStore, "bookmark/", {
    key: "talk",
    toRecords: (list: Bookmark[]) =>
      list.map((bookmark, place) => [
        `${place}-${bookmark.title}-${JSON.stringify(bookmark).length}`,
        { ...bookmark, place },
      ]),
  });
  void records.refresh();
  return records;
}

const placed = (list: Bookmark[]) => new Map(list.map((each, place) => [newId(), { ...each, place }]));

/**
 * The talk inside a saved file. It always opens as the file has it. Each visit's changes are kept as
 * a draft of their own, which a later visit is offered.
 */
export class SavedTalk implements Bookmarks {
  readonly all = signal(new Map<string, Placed>());
  private readonly drafts = new Records<Bookmark[]>(smallStore, `talk.${location.pathname}.`);
  private readonly draftId = signal(newId());

  /** The drafts of other visits, less those that the file now holds. */
  readonly otherDrafts = computed(() =>
    [...this.drafts.all.value]
      .filter(([id, draft]) => id !== this.draftId.value && !isSameTalk(draft, this.inFile))
      .map(([id, bookmarks]) => ({ id, bookmarks }))
      .sort((a, b) => b.id.localeCompare(a.id)),
  );

  constructor(private readonly inFile: Bookmark[]) {
    this.all.value = placed(inFile);
    void this.drafts.refresh();
  }

  change(changes: Changes<Placed>): Promise<void> {
    this.all.value = applyChanges(this.all.value, changes);
    return this.drafts.set(this.draftId.value, [...this.all.value.values()].sort(byPlace));
  }

  problem(consequence: string): Error | undefined {
    return this.drafts.problem(consequence);
  }

  /** Goes on with another draft, under a new id in case its tab is still open. This visit's changes stay on offer. */
  resume(id: string, bookmarks: Bookmark[]): Promise<void> {
    this.all.value = placed(bookmarks);
    this.draftId.value = newId();
    return this.drafts.change(
      new Map([
        [id, undefined],
        [this.draftId.value, bookmarks],
      ]),
    );
  }

  discard(id: string): Promise<void> {
    return this.drafts.set(id, undefined);
  }
}

/** Saving names the files that a scenario needs, and leaves out what no slide shows. Neither is a change to the talk. */
function isSameTalk(a: Bookmark[], b: Bookmark[]): boolean {
  const unnamed = (scenario?: Scenario) => scenario && { ...scenario, files: undefined };
  function content({ title, notes, moment }: Bookmark) {
    const { scenario, baseline, fields, ...rest } = toSend(moment, asSlide());
    return [title, notes, unnamed(scenario), unnamed(baseline), fields, rest];
  }
  return JSON.stringify(a.map(content)) === JSON.stringify(b.map(content));
}
