// The list of edits, at the foot of the pane.

import type { ComponentChildren } from "preact";
import type { Change } from "../../generated";
import { Scroller } from "../../ui/Card";
import { Button } from "../../ui/controls";
import { capitalized, formatApart, formatNumber, plural } from "../../ui/format";
import { IconButton } from "../../ui/Icon";
import { InputLink } from "../../ui/InputLink";
import { type Changes, useChangeCounts } from "./changes";
import { useEditor } from "./editor";

/** Counted rows can be stated by the thousand, and nobody resets those one at a time. */
const MOST_LISTED = 50;

/** After the title in the pane's tab. */
export function EditsBadge() {
  const { edits, setAside } = useChangeCounts();
  return (
    <>
      {edits > 0 && <span> · {plural(edits, "edit")}</span>}
      {setAside > 0 && <span class="set-aside-count"> · {formatNumber(setAside)} set aside</span>}
    </>
  );
}

/** Under an editor, whose text may just have made some edits useless. */
export function SetAsideNote() {
  const { setAside } = useChangeCounts();
  if (setAside === 0) return null;
  return (
    <p class="edits-reason role-complement no-export" role="status">
      Planned without <InputLink to="statistics">{plural(setAside, "edit")}</InputLink> that no longer{" "}
      {setAside === 1 ? "fits" : "fit"}.
    </p>
  );
}

export function Edits({ edits, setAside, malformed }: Changes) {
  const editor = useEditor();
  if (edits.length + setAside.length + malformed.length === 0) return null;
  return (
    <Scroller class="edits no-export" label="Changes to the scenario">
      <Misfits name="Refused" title="Cannot be used" color="bad" changes={malformed} />
      <Misfits
        name="Set aside"
        title="Set aside until they fit again"
        color="complement"
        changes={setAside}
      />
      {edits.length > 0 && (
        <section aria-label="Edits">
          <Heading action="Reset all" onClick={() => editor.restore(edits)}>
            {plural(edits.length, "edit")}
          </Heading>
          <Lines changes={edits} icon="undo" verb="Reset" onClick={(change) => editor.restore([change])} />
        </section>
      )}
    </Scroller>
  );
}

interface MisfitsProps {
  name: string;
  title: string;
  color: "bad" | "complement";
  changes: Change[];
}

/** Edits that are not in force, under each reason for that. */
function Misfits({ name, title, color, changes }: MisfitsProps) {
  const editor = useEditor();
  if (changes.length === 0) return null;
  const reasons = [...new Set(changes.map(({ problem }) => problem ?? ""))];
  return (
    <section class={`role-${color}`} aria-label={name}>
      <Heading action="Remove all" onClick={() => editor.remove(changes)}>
        {title}
      </Heading>
      {reasons.map((reason) => (
        <div key={reason}>
          <p class="edits-reason">{capitalized(reason)}</p>
          <Lines
            changes={changes.filter(({ problem }) => problem === reason)}
            icon="close"
            verb="Remove"
            onClick={(change) => editor.remove([change])}
          />
        </div>
      ))}
    </section>
  );
}

function Heading(props: { action: string; onClick: () => void; children: ComponentChildren }) {
  return (
    <div class="edits-heading">
      <h3 class="grow">{props.children}</h3>
      <Button class="small" onClick={props.onClick}>
        {props.action}
      </Button>
    </div>
  );
}

interface LinesProps {
  changes: Change[];
  icon: "undo" | "close";
  verb: string;
  onClick: (change: Change) => void;
}

function Lines({ changes, icon, verb, onClick }: LinesProps) {
  return (
    <ul>
      {changes.slice(0, MOST_LISTED).map((change) => (
        <li key={`${change.parameter} ${change.target}`}>
          <div class="grow">
            <div class="edits-line">
              <span>{labelOf(change)}</span>
              <Value {...change} />
            </div>
            {change.inEffect !== null && (
              <p class="edits-note">The table's rows make it {formatNumber(change.inEffect)} for now.</p>
            )}
            {change.ignored && <p class="edits-note">{change.ignored}</p>}
          </div>
          <IconButton icon={icon} label={`${verb}: ${labelOf(change)}`} onClick={() => onClick(change)} />
        </li>
      ))}
      {changes.length > MOST_LISTED && (
        <li class="muted">and {formatNumber(changes.length - MOST_LISTED)} more</li>
      )}
    </ul>
  );
}

function labelOf({ parameter, target, label }: Change): string {
  if (parameter === "setting(search.tree)") return "Forced join order";
  if (parameter === "setting(cost.bufferPages)") return "Buffer pages";
  if (parameter.startsWith("setting(")) return label;
  return target === "truth" ? `True ${label}` : capitalized(label);
}

function Value({ value, text, was }: Change) {
  const [before, now] = formatApart(was ?? 0, value ?? 0);
  const isSame = was === null || was === value;
  return (
    <span class="edits-value">
      {!isSame && <span class="muted">{value === null ? formatNumber(was) : before} → </span>}
      <b>{text ?? (value === null ? "not stated" : isSame ? formatNumber(value) : now)}</b>
    </span>
  );
}
