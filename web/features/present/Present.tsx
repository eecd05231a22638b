import { useSession } from "../../state/hooks";
import { Button } from "../../ui/controls";
import { Drawer } from "../../ui/Dialog";
import { FileButton } from "../../ui/FileButton";
import { classes, plural } from "../../ui/format";
import { Icon, IconButton } from "../../ui/Icon";
import { Problem } from "../../ui/Problem";
import { FilesWarning } from "../import/NeededFiles";
import type { Bookmark } from "../share/saved-page";
import { ViewPicker } from "../share/ViewPicker";
import { SavedTalk } from "./bookmarks";
import { type Listed, Talk } from "./talk";

/** The page stays in use beside it, so a talk is made by going to each moment and bookmarking it. */
export function TalkDrawer({ onClose }: { onClose: () => void }) {
  const session = useSession();
  const talk = session.service(Talk);
  const bookmarks = talk.bookmarks.value;

  function add() {
    const title = `${session.scenario.value.title ?? "Scenario"}, step ${session.step.value}`;
    void talk.add([{ title, notes: "", moment: talk.moment }]);
    talk.at.value = bookmarks.length;
  }

  return (
    <Drawer
      title="Present"
      onClose={onClose}
      actions={
        <Button class="primary" onClick={() => talk.start()}>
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
        chosen={talk.views.value}
        onChange={(views) => {
          talk.views.value = views;
        }}
      />
      <Button onClick={add}>
        <Icon name="bookmark" /> Bookmark this moment
      </Button>
      {bookmarks.map((bookmark, index) => (
        <BookmarkEditor key={bookmark.id} {...{ talk, bookmark, index }} />
      ))}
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
  function remove() {
    if (!bookmark.notes || confirm(`Delete “${bookmark.title}” and its notes?`)) talk.remove(bookmark);
  }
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
          onClick={() => update({ moment: talk.moment })}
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
        <IconButton icon="close" label={`Delete ${name}`} onClick={remove} />
      </div>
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

/** The strip under a talk in progress. */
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
      <b class="grow clip" aria-live="polite">
        {bookmark?.title}
      </b>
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
      {talk.showNotes.value && bookmark?.notes && <p>{bookmark.notes}</p>}
    </section>
  );
}
