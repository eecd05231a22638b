// Tells a sender which files a scenario needs, and a receiver which of them are missing or differ.

import { useEffect, useState } from "preact/hooks";
import type { Scenario } from "../generated";
import { useSession } from "../state/hooks";
import { formatBytes, formatExact } from "../ui/format";
import { FILES, library } from "./library";
import { areAnswersAlike, authorsOptions, type Shortfall, settle, shortfallsOf, withNeeds } from "./needs";
import { Opener } from "./opener";
import { Picker } from "./Picker";

/** `carrier` is what is being sent, such as "A link". */
export function FilesWarning({ carrier, scenarios }: { carrier: string; scenarios: Scenario[] }) {
  const onFiles = scenarios.filter(({ dataset }) => dataset === FILES);
  const [names, setNames] = useState<string[]>([]);
  useEffect(() => {
    void Promise.all(onFiles.map(withNeeds)).then((sent) =>
      setNames([...new Set(sent.flatMap(({ files = [] }) => files.map(({ name }) => name)))]),
    );
  }, [onFiles.map(({ query }) => query).join(), library.files.value]);
  if (onFiles.length === 0) return null;
  return (
    <p class="well data-warning" role="note">
      <b>{carrier} does not carry your files.</b>{" "}
      {names.length > 0 &&
        `Send ${new Intl.ListFormat("en").format(names)} with it. Whoever opens it is asked for ${names.length > 1 ? "them" : "that file"}, and your column types are applied.`}
    </p>
  );
}

function Lacking({ shortfall }: { shortfall: Shortfall }) {
  const opener = useSession().service(Opener);
  const { needed, mine, columns } = shortfall;
  if (!mine) {
    const isStored = library.unloaded.value.some(({ name }) => name === needed.name);
    const tables = Object.entries(needed.tables).map(([table, types]) => {
      const list = Object.entries(types).map((column) => column.join(" "));
      return `${table} (${list.join(", ")})`;
    });
    return (
      <li>
        <b>{needed.name}</b> ({formatBytes(needed.bytes)}) {isStored ? "is not loaded" : "is missing"}.
        {tables.map((table) => (
          <p key={table} class="note mono">
            {table}
          </p>
        ))}
      </li>
    );
  }
  const isAnsweredOtherwise = !areAnswersAlike(needed.options, mine.options);
  const canRetype = mine.report.isInferred && columns.length > 0;
  return (
    <li class="stack">
      <p>
        <b>{needed.name}</b> differs.
        {mine.blob.size !== needed.bytes &&
          ` It has ${formatExact(mine.blob.size)} bytes here, and had ${formatExact(needed.bytes)}.`}
        {isAnsweredOtherwise && " A question about how to read it was answered otherwise."}
      </p>
      {columns.map(({ table, name, needed, mine }) => (
        <p key={`${table}.${name}`} class="note">
          {table}.{name} is {mine ?? "missing"} here, and was {needed}.
        </p>
      ))}
      {(canRetype || isAnsweredOtherwise) && (
        <div class="row">
          <button
            type="button"
            onClick={() => opener.attempt(() => library.setOptions(mine.id, authorsOptions(shortfall)))}
          >
            Read it as the scenario did
          </button>
        </div>
      )}
    </li>
  );
}

export function NeededFiles({ isFloating }: { isFloating?: boolean }) {
  const session = useSession();
  const scenario = session.scenario.value;
  const shortfalls = shortfallsOf(scenario);
  if (shortfalls.length === 0) return null;
  const manage = () => {
    session.dialog.value = "open";
  };
  return (
    <section class={`stack data-needs ${isFloating ? "data-floating" : "well"}`} aria-label="Needed files">
      <h3>This scenario needs files</h3>
      <ul class="data-list">
        {shortfalls.map((shortfall, index) => (
          <Lacking key={index} shortfall={shortfall} />
        ))}
      </ul>
      <p class="note">Drop them on the page, and they are read with the scenario's column types.</p>
      <div class="row">
        {isFloating && <Picker label="Choose files" />}
        {isFloating && library.unloaded.value.length > 0 && (
          <button type="button" onClick={manage}>
            See stored files
          </button>
        )}
        <button type="button" onClick={() => settle(scenario)}>
          Go on anyway
        </button>
      </div>
    </section>
  );
}
