import { batch, computed, effect, signal } from "@preact/signals";
import { toFailure } from "../../engine/protocol";
import { readText } from "../../engine/text";
import { toSend } from "../../state/carried";
import { Player } from "../../state/player";
import { readMoment } from "../../state/read-moment";
import { byPlace, type Changes, newId, placeAfter } from "../../state/records";
import type { Session } from "../../state/session";
import { type Bookmark, parsePage, savedIn, savePage } from "../share/saved-page";
import { viewsInSight } from "../share/ViewPicker";
import { asSlide, type Bookmarks, browsersTalk, type Placed, SavedTalk } from "./bookmarks";

export interface Listed extends Placed {
  id: string;
}

/** The size of the page that a talk enlarges to fill the screen. The first screen's view needs less, and so grows more. */
const SLIDE = { width: 1120, height: 660 };
const PLAIN_SLIDE = { width: 960, height: 540 };

/** A list of bookmarks, and the state of giving it. */
export class Talk {
  readonly kept: Bookmarks;
  readonly bookmarks = computed<Listed[]>(() =>
    [...this.kept.all.value].map(([id, bookmark]) => ({ ...bookmark, id })).sort(byPlace),
  );
  readonly at = signal(0);
  /** Views that were ticked since a bookmark was last made or visited. */
  readonly ticked = signal<string[]>();
  /** Bookmarks that this visit has deleted, which can be brought back. */
  readonly deleted = signal<Listed[]>([]);
  readonly live = signal(false);
  readonly showNotes = signal(false);
  private notesWindow: Window | null = null;

  constructor(private readonly session: Session) {
    const saved = savedIn(document)?.talk;
    this.kept = saved ? new SavedTalk(saved) : browsersTalk();
    session.watch(() => (this.live.value ? this.takeScreen() : undefined));
    session.watch(() => this.writeNotes());
  }

  /** The current bookmark, if its views suit the place where the page is. */
  private get nearby(): Listed | undefined {
    const bookmark = this.bookmarks.value[this.at.value];
    return (bookmark?.moment.place ?? "explore") === this.session.place.value ? bookmark : undefined;
  }

  /** The views of the next bookmark to be made. In Explore, it goes on with those of the last. */
  get views(): string[] {
    const { session } = this;
    const inherits = session.place.value === "explore" && !session.views.value;
    return this.ticked.value ?? (inherits ? this.nearby?.moment.views : undefined) ?? viewsInSight(session);
  }

  /** The bookmark that gets the ticked views, unless a new one is made with them. */
  get heir(): Listed | undefined {
    return this.ticked.value?.length ? this.nearby : undefined;
  }

  /** No tick is lost. Resolves once `bookmarks` has it. */
  settleTicks = async (): Promise<void> => {
    const [heir, views] = [this.heir, this.ticked.value];
    if (!heir) return;
    this.ticked.value = undefined;
    await this.update({ ...heir, moment: { ...heir.moment, views } });
  };

  /** Bookmarks this moment: in the place of `old`, or else at the end. */
  async mark(title: string, old?: Listed): Promise<void> {
    const moment = { ...this.session.moment, views: this.views };
    await (old ? this.update({ ...old, moment }) : this.add([{ title, notes: "", moment }]));
    batch(() => {
      this.at.value = this.bookmarks.value.findLastIndex(({ id }) => !old || id === old.id);
      this.ticked.value = undefined;
    });
  }

  /** Adds them at the end. */
  private add(bookmarks: Bookmark[]): Promise<void> {
    const first = placeAfter(this.bookmarks.value);
    return this.kept.change(
      new Map(bookmarks.map((bookmark, index) => [newId(), { ...bookmark, place: first + index }])),
    );
  }

  update(...bookmarks: Listed[]): Promise<void> {
    const changes: Changes<Placed> = new Map(bookmarks.map(({ id, ...bookmark }) => [id, bookmark]));
    return this.kept.change(changes);
  }

  async remove(bookmark: Listed): Promise<void> {
    const current = this.bookmarks.value[this.at.value];
    this.deleted.value = [...this.deleted.value, bookmark];
    await this.kept.change(new Map([[bookmark.id, undefined]]));
    this.at.value = Math.max(
      0,
      this.bookmarks.value.findLastIndex(({ place }) => current && place <= current.place),
    );
  }

  putBack(bookmark: Listed): Promise<void> {
    this.deleted.value = this.deleted.value.filter((other) => other !== bookmark);
    return this.update(bookmark);
  }

  async save(): Promise<void> {
    await this.settleTicks();
    const talk = this.bookmarks.value.map(({ title, notes, moment }) => ({
      title,
      notes,
      moment: toSend(moment, asSlide()),
    }));
    return savePage(
      { moment: { ...(talk[0]?.moment ?? this.session.moment), views: undefined }, talk },
      "talk",
    );
  }

  show(index: number): void {
    const moment = this.bookmarks.value[index]?.moment;
    if (!moment) return;
    void this.settleTicks();
    batch(() => {
      this.at.value = index;
      this.ticked.value = undefined;
      this.session.restore(this.live.value ? moment : { ...moment, views: undefined });
    });
  }

  async start(): Promise<void> {
    await this.settleTicks();
    const { views } = this;
    batch(() => {
      this.live.value = true;
      this.session.dialog.value = undefined;
      if (this.bookmarks.value.length > 0) this.show(0);
      else this.session.update({ views });
    });
  }

  stop = (): void => {
    this.live.value = false;
  };

  /** Returns what gives the screen back. */
  private takeScreen(): () => void {
    const { session } = this;
    const player = session.service(Player);
    const ended = new AbortController();
    const resize = () => {
      const { width, height } = session.place.value === "start" ? PLAIN_SLIDE : SLIDE;
      const zoom = Math.max(1, Math.min(innerWidth / width, innerHeight / height));
      session.root.style.setProperty("--zoom", String(zoom));
    };
    const stopFollowing = effect(resize);
    addEventListener("resize", resize, ended);
    document.addEventListener("keydown", (event) => this.onKey(event), ended);
    // Opening the notes leaves full screen too, and must not end the talk.
    const onFullscreenChange = () => {
      if (!document.fullscreenElement && this.notesWindow?.closed !== false) this.stop();
    };
    document.addEventListener("fullscreenchange", onFullscreenChange, ended);
    this.fillScreen();
    session.bare.value = true;
    if (this.bookmarks.peek().length > 0)
      player.onClicker = (direction) => this.show(this.at.value + direction);
    session.root.focus();

    return () => {
      ended.abort();
      stopFollowing();
      player.onClicker = undefined;
      session.root.style.removeProperty("--zoom");
      session.bare.value = false;
      session.update({ views: undefined });
      if (document.fullscreenElement) document.exitFullscreen();
    };
  }

  /** Where full screen is refused, as on a phone, the talk fills the window. */
  fillScreen = (): void => {
    document.documentElement.requestFullscreen?.().catch(() => {});
  };

  /** Keys typed into a field never get this far. */
  private onKey({ key }: KeyboardEvent) {
    if (key === "Escape") this.stop();
    if (key === "f") this.fillScreen();
    if (key === "n") this.showNotes.value = !this.showNotes.value;
  }

  /** A window for the speaker's own screen. The clicker works in it too. */
  openNotes = (): void => {
    this.notesWindow = open("", "planscope-notes", "width=560,height=640");
    if (!this.notesWindow) {
      this.session.report("the browser blocked the notes window");
      return;
    }
    this.notesWindow.onkeydown = ({ key }) => document.dispatchEvent(new KeyboardEvent("keydown", { key }));
    this.writeNotes();
  };

  private writeNotes() {
    const [bookmarks, at] = [this.bookmarks.value, this.at.value];
    const page = this.notesWindow?.document;
    if (!page) return;
    page.title = "Planscope: notes";
    page.body.style.cssText = "font: 24px/1.45 system-ui; margin: 24px; white-space: pre-wrap";
    const { title = "", notes = "" } = bookmarks[at] ?? {};
    page.body.textContent = `${at + 1} of ${bookmarks.length}: ${title}\n\n${notes}\n\nNext: ${bookmarks[at + 1]?.title ?? "the end"}`;
  }

  /** Adds the bookmarks of a saved talk after those that are here. */
  async load(file: File): Promise<void> {
    const bookmarks = savedIn(parsePage(await readText(file, file.name)))?.talk;
    if (!Array.isArray(bookmarks))
      throw new Error(`there is no talk in ${file.name}: choose a file made by “Save the talk”`);
    const checked = bookmarks.map(async ({ title, notes = "", moment }, index) => ({
      title: String(title),
      notes: String(notes),
      moment: await readMoment(moment).catch((error) => {
        throw new Error(`in bookmark ${index + 1} of ${file.name}, ${toFailure(error).message}`);
      }),
    }));
    await this.add(await Promise.all(checked));
  }
}
