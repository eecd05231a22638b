import { listCarried } from "../../state/carried";
import { useSession } from "../../state/hooks";
import type { Place } from "../../state/moment";
import { Button } from "../../ui/controls";
import { Drawer } from "../../ui/Dialog";
import { FileButton } from "../../ui/FileButton";
import { classes, plural } from "../../ui/format";
import { Icon, IconButton } from "../../ui/Icon";
import { Problem } from "../../ui/Problem";
import { Removed } from "../../ui/Removed";
import { FilesWarning } from "../import/NeededFiles";
import type { Bookmark } from "../share/saved-page";
import { titleOf, ViewPicker } from "../share/ViewPicker";
import { asSlide, SavedTalk } from "./bookmarks";
import { type Listed, Talk } from "./talk";

/** The page stays in use beside it, so a talk is made by going to each moment and bookmarking it. */
export function TalkDrawer({ onClose }: { onClose: () => void }) {
  const session = useSession();
  const talk = session.service(Talk);
  const bookmarks = talk.bookmarks.value;

  const { views, heir } = talk;
  const carried = listCarried(
    bookmarks.map(({ moment }) => moment),
    asSlide(),
    "sent",
  );

  function add() {
    const subjects: Partial<Record<Place, string>> = { start: "", explore: `step ${session.step.value}` };
    const subject = subjects[session.place.value] ?? titleOf(views[0] ?? "");
    void talk.mark([session.scenario.value.title ?? "Your scenario", subject].filter(Boolean).join(" · "));
  }

  function close() {
    void talk.settleTicks();
    onClose();
  }

  return (
    <Drawer
      title="Present"
      onClose={close}
      actions={
        <Button class="primary" disabled={views.length + bookmarks.length === 0} onClick={() => talk.start()}>
          Start
        </Button>
      }
    >
      <p class="note">
        A clicker’s keys walk the bookmarks, or the steps if there are none. The arrows always step,{" "}
        <kbd>N</kbd> shows the notes, and <kbd>Esc</kbd> ends the talk.
      </p>
      {talk.kept instanceof SavedTalk && <Drafts talk={talk.kept} />}
      <Problem error={talk.kept.problem("the talk is not kept: save it as a file before you leave")} />
      <ViewPicker
        chosen={views}
        onChange={(views) => {
          talk.ticked.value = views;
        }}
      />
      {heir && (
        <p class="note">
          Bookmark {talk.at.value + 1} will show these views, unless you make a new one with them.
        </p>
      )}
      <Button disabled={views.length === 0} onClick={add}>
        <Icon name="bookmark" /> Bookmark this moment
      </Button>
      {bookmarks.map((bookmark, index) => (
        <BookmarkEditor key={bookmark.id} {...{ talk, bookmark, index }} />
      ))}
      {talk.deleted.value.map((bookmark) => (
        <Removed
          key={bookmark.id}
          how="deleted"
          what={`“${bookmark.title}”`}
          onUndo={() => talk.putBack(bookmark)}
        />
      ))}
      {carried && <p class="note">A saved talk also holds {carried}.</p>}
      <FilesWarning
        carrier="A saved talk"
        isReceived={talk.kept instanceof SavedTalk}
        scenarios={bookmarks.map(({ moment }) => moment.scenario)}
      />
      <div class="row">
        <Button disabled={bookmarks.length === 0} onClick={() => talk.save().catch(session.report)}>
          Save the talk
        </Button>
        <FileButton
          label="Open a talk"
          accept=".html"
          onFiles={(file) => talk.load(file).catch(session.report)}
        />
        <Button disabled={bookmarks.length === 0} onClick={talk.openNotes}>
          Notes window
        </Button>
      </div>
    </Drawer>
  );
}

function Drafts({ talk }: { talk: SavedTalk }) {
  return talk.otherDrafts.value.map(({ id, bookmarks }) => (
    <div key={id} class="well stack">
      <p>This browser has changes to this talk that are not in the file.</p>
      <p class="note">
        {plural(bookmarks.length, "bookmark")}: {bookmarks.map(({ title }) => title).join("; ")}
      </p>
      <div class="row">
        <Button onClick={() => talk.resume(id, bookmarks)}>Restore the changes</Button>
        <Button onClick={() => confirm("Discard these changes?") && talk.discard(id)}>Discard them</Button>
      </div>
    </div>
  ));
}

function BookmarkEditor({ talk, bookmark, index }: { talk: Talk; bookmark: Listed; index: number }) {
  const all = talk.bookmarks.value;
  const name = `bookmark ${index + 1}`;
  const update = (change: Partial<Bookmark>) => talk.update({ ...bookmark, ...change });
  function moveTo(position: number) {
    const other = all[position];
    if (other) talk.update({ ...bookmark, place: other.place }, { ...other, place: bookmark.place });
  }
  const views = (talk.heir === bookmark ? talk.views : bookmark.moment.views) ?? [];
  return (
    <div class={classes("bookmark", index === talk.at.value && "current")}>
      <div class="row">
        <Button class="small" aria-label={`Go to ${name}`} onClick={() => talk.show(index)}>
          {index + 1}
        </Button>
        <input
          class="small grow"
          aria-label={`Title of ${name}`}
          value={bookmark.title}
          onInput={(event) => update({ title: event.currentTarget.value })}
        />
        <IconButton
          icon="bookmark"
          label={`Set ${name} to this moment`}
          onClick={() => talk.mark(bookmark.title, bookmark)}
        />
        <IconButton
          icon="up"
          label={`Move ${name} up`}
          disabled={index === 0}
          onClick={() => moveTo(index - 1)}
        />
        <IconButton
          icon="down"
          label={`Move ${name} down`}
          disabled={index === all.length - 1}
          onClick={() => moveTo(index + 1)}
        />
        <IconButton icon="close" label={`Delete ${name}`} onClick={() => talk.remove(bookmark)} />
      </div>
      <p class="note">{views.map(titleOf).join(" · ")}</p>
      <textarea
        rows={2}
        aria-label={`Notes of ${name}`}
        placeholder="Notes"
        value={bookmark.notes}
        onInput={(event) => update({ notes: event.currentTarget.value })}
      />
    </div>
  );
}

/** The title of a slide, and the speaker's buttons. */
export function TalkBar() {
  const session = useSession();
  const talk = session.standalone ? session.service(Talk) : undefined;
  if (!talk?.live.value) return null;
  const [bookmarks, at] = [talk.bookmarks.value, talk.at.value];
  const bookmark = bookmarks[at];
  const toggleNotes = () => {
    talk.showNotes.value = !talk.showNotes.value;
  };
  return (
    <section class="talk-bar" aria-label="Talk">
      <h2 class="grow" aria-live="polite">
        {bookmark ? bookmark.title : session.scenario.value.title}
      </h2>
      <div class="talk-buttons">
        {bookmark && (
          <>
            <IconButton
              icon="previous"
              label="Previous bookmark"
              disabled={at === 0}
              onClick={() => talk.show(at - 1)}
            />
            <span class="note">
              {at + 1} of {bookmarks.length}
            </span>
            <IconButton
              icon="next"
              label="Next bookmark"
              disabled={at === bookmarks.length - 1}
              onClick={() => talk.show(at + 1)}
            />
            <IconButton icon="details" label="Notes" pressed={talk.showNotes.value} onClick={toggleNotes} />
          </>
        )}
        <IconButton icon="expand" label="Full screen" onClick={talk.fillScreen} />
        <IconButton icon="close" label="End the talk" onClick={talk.stop} />
      </div>
      {talk.showNotes.value && bookmark?.notes && <p>{bookmark.notes}</p>}
    </section>
  );
}
