// Tells a sender which files a scenario needs, and a receiver which of them are missing or differ.

import type { Scenario } from "../../generated";
import { FILES, library } from "../../state/files/library";
import {
  areAnswersAlike,
  authorsOptions,
  type Shortfall,
  settle,
  shortfallsOf,
  withNeeds,
} from "../../state/files/needs";
import { usePromise, useSession } from "../../state/hooks";
import { Button } from "../../ui/controls";
import { formatBytes, formatNumber } from "../../ui/format";
import { Opener } from "./opener";
import { Picker } from "./Picker";

/** The files that any of the scenarios needs, in words. Two files may have one name. */
function listFiles(scenarios: Scenario[]): { words: string; count: number } {
  const counts = new Map<string, number>();
  for (const { files = [] } of scenarios) {
    for (const { name } of files) {
      const namesakes = files.filter((file) => file.name === name).length;
      counts.set(name, Math.max(namesakes, counts.get(name) ?? 0));
    }
  }
  const names = [...counts].map(([name, count]) => (count > 1 ? `the ${count} files named ${name}` : name));
  const count = [...counts.values()].reduce((sum, each) => sum + each, 0);
  return { words: new Intl.ListFormat("en").format(names), count };
}

interface FilesWarningProps {
  /** What is being sent, such as "A link". */
  carrier: string;
  scenarios: Scenario[];
  /** The reader has opened the carrier, and may not be its author. */
  isReceived?: boolean;
}

export function FilesWarning({ carrier, scenarios, isReceived }: FilesWarningProps) {
  const onFiles = scenarios.filter(({ dataset }) => dataset === FILES);
  const queries = onFiles.map(({ query }) => query).join();
  const sent =
    usePromise(() => Promise.all(onFiles.map(withNeeds)), [queries, library.files.value]).value ?? [];
  if (onFiles.length === 0) return null;
  const { words, count } = listFiles(sent);
  const them = count > 1 ? "them" : "that file";
  const advice = isReceived
    ? `It needs ${words}, and asks for ${them} if this browser lacks ${count > 1 ? "them" : "it"}.`
    : `Send ${words} with it. Whoever opens it is asked for ${them}, and your column types are applied.`;
  return (
    <p class="well files-warning" role="note">
      <b>
        {carrier} does not carry {isReceived ? "data" : "your"} files.
      </b>{" "}
      {count > 0 && advice}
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
  // A column that is missing can come back only by another choice of the header's line.
  const hasOtherHeader =
    mine.options.header !== needed.options.header || mine.options.remarks !== needed.options.remarks;
  const canRetype = mine.report.isInferred && columns.some((column) => column.mine || hasOtherHeader);
  return (
    <li class="stack">
      <p>
        <b>{needed.name}</b> differs.
        {mine.blob.size !== needed.bytes &&
          ` It has ${formatNumber(mine.blob.size)} bytes here, and had ${formatNumber(needed.bytes)}.`}
        {isAnsweredOtherwise && " A question about how to read it was answered otherwise."}
      </p>
      {columns.map(({ table, name, needed, mine }) => (
        <p key={`${table}.${name}`} class="note">
          {table}.{name} is {mine ?? "missing"} here, and was {needed}.
        </p>
      ))}
      {(canRetype || isAnsweredOtherwise) && (
        <div class="row">
          <Button
            onClick={() => opener.attempt(() => library.setOptions(mine.id, authorsOptions(shortfall)))}
          >
            Read it as the scenario did
          </Button>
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
  return (
    <section class={`stack needed-files ${isFloating ? "floating" : "well"}`} aria-label="Needed files">
      <h3>This scenario needs files</h3>
      <ul class="file-list">
        {shortfalls.map((shortfall, index) => (
          <Lacking key={index} shortfall={shortfall} />
        ))}
      </ul>
      <p class="note">Drop them on the page, and they are read with the scenario's column types.</p>
      <div class="row">
        {isFloating && <Picker label="Choose files" />}
        {isFloating && library.unloaded.value.length > 0 && (
          <Button onClick={() => session.showDialog("open")}>See stored files</Button>
        )}
        <Button onClick={() => settle(scenario)}>Go on anyway</Button>
      </div>
    </section>
  );
}
