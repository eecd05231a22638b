// What became of each index of the query's tables, and which new ones would help.

import type { Addition, IndexReport, IndexStanding, IndexVerdict, Win } from "../../../generated";
import { useExperiment } from "../../../state/experiment";
import { useSession } from "../../../state/hooks";
import { costsAsPostgres } from "../../../state/settings";
import { Caption } from "../../../ui/Caption";
import { Card } from "../../../ui/Card";
import { CopyButton } from "../../../ui/CopyButton";
import { Button } from "../../../ui/controls";
import { ExperimentFrame } from "../../../ui/ExperimentFrame";
import { classes, formatNumber, plural, type Role, roleClass } from "../../../ui/format";
import { InputLink } from "../../../ui/InputLink";
import { NeedsPostgres } from "../../explain/NeedsPostgres";
import { writeBeforeQuery } from "../../query/writing";
import { useEditor } from "../../statistics/editor";

const TITLE = "Why not my index?";

const STANDINGS: Record<IndexStanding, readonly [string, Role?]> = {
  lost: ["lost on cost", "complement"],
  unusable: ["cannot serve", "bad"],
  used: ["used", "kept"],
  notModelled: ["not modelled"],
  unrelated: ["not tested"],
};

export function WhyNotIndexView() {
  const isPostgres = costsAsPostgres(useSession());
  const experiment = useExperiment("why-not-index", isPostgres ? {} : undefined, { showsPartial: true });
  const { report, isOld, progress } = experiment;
  if (!isPostgres)
    return (
      <Card title={TITLE}>
        <NeedsPostgres />
      </Card>
    );
  const indexes = report?.indexes ?? [];
  return (
    <ExperimentFrame
      title={TITLE}
      experiment={experiment}
      sentence={report ? summary(report) : "Which indexes does PostgreSQL use, and why not the others?"}
    >
      <fieldset class="index-verdicts" aria-label="Indexes" disabled={isOld}>
        {indexes
          .filter(({ standing }) => standing !== "unrelated")
          .map((index) => (
            <Verdict key={`${index.table} ${index.name}`} index={index} isFinal={!progress} />
          ))}
        <Unrelated indexes={indexes.filter(({ standing }) => standing === "unrelated")} />
        {report && (report.additions.length > 0 || !progress) && <Additions report={report} />}
      </fieldset>
    </ExperimentFrame>
  );
}

function summary({ indexes }: IndexReport): string {
  if (indexes.length === 0) return "The tables of this query have no index.";
  const counted = (standing: IndexStanding) => indexes.filter((index) => index.standing === standing).length;
  const [used, lost, unusable] = [counted("used"), counted("lost"), counted("unusable")];
  const all = indexes.length === 1 ? "its tables' one index" : `its tables' ${indexes.length} indexes`;
  const sentences = [
    used === 0 ? `The plan uses none of ${all}.` : `The plan uses ${used} of ${all}.`,
    lost > 0 && `${lost} could serve the query, but ${lost === 1 ? "loses" : "lose"} on cost.`,
    unusable > 0 && `${unusable} cannot serve it as it is written.`,
  ];
  return sentences.filter(Boolean).join(" ");
}

function useStatement() {
  const session = useSession();
  return (statement: string) => () => writeBeforeQuery(session, statement).catch(session.report);
}

function Verdict({ index, isFinal }: { index: IndexVerdict; isFinal: boolean }) {
  const { name, table, definition, standing, verdict, wins, drop } = index;
  const [words, role] = STANDINGS[standing];
  const write = useStatement();
  return (
    <section class="index-verdict" aria-label={name}>
      <div class="row">
        <h3 class="mono">{name}</h3>
        <span class={classes("chip", roleClass(role))}>{words}</span>
        <span class="muted grow">
          on {table} {definition}
        </span>
        {drop && standing === "used" && (
          <Button class="small no-export" aria-label={`Drop ${name}`} onClick={write(drop)}>
            Drop it
          </Button>
        )}
      </div>
      <p>
        <Caption parts={verdict} />
      </p>
      {wins.length > 0 && (
        <ul aria-label={`What would make ${name} win`}>
          {wins.map((win) => (
            <WinLine key={win.knob.parameter} win={win} />
          ))}
        </ul>
      )}
      {standing === "lost" && wins.length === 0 && isFinal && (
        <p class="muted">No filter, size or page cost that we moved makes it win alone.</p>
      )}
    </section>
  );
}

function WinLine({ win: { knob, value } }: { win: Win }) {
  const editor = useEditor();
  const way = value < knob.value ? "down" : "up";
  return (
    <li>
      It wins with {knob.kind === "setting" ? knob.label : `the ${knob.label}`} at{" "}
      <Button class="link" title="Try it" onClick={() => editor.set({ parameter: knob.parameter, value })}>
        {formatNumber(value)}
      </Button>
      , {way} from {formatNumber(knob.value)}.
    </li>
  );
}

function Unrelated({ indexes }: { indexes: IndexVerdict[] }) {
  if (indexes.length === 0) return null;
  return (
    <p class="muted">
      The query tests no key of {indexes.map(({ name, definition }) => `${name} ${definition}`).join(", ")}.
    </p>
  );
}

function Additions({ report: { additions, useless } }: { report: IndexReport }) {
  return (
    <>
      <h3 class="index-additions">What if there were more?</h3>
      {additions.map((addition) => (
        <AdditionLine key={addition.statement} addition={addition} />
      ))}
      <p class="muted">
        {useless.length > 0 && (
          <span title={useless.join("\n")}>
            {plural(useless.length, additions.length > 0 ? "other idea" : "idea")} would change nothing.{" "}
          </span>
        )}
        To try your own, write CREATE INDEX or CREATE STATISTICS before{" "}
        <InputLink to="query">the query</InputLink>.
      </p>
    </>
  );
}

function AdditionLine({ addition: { statement, verdict } }: { addition: Addition }) {
  const write = useStatement();
  return (
    <section class="index-verdict" aria-label={statement}>
      <div class="row">
        <code class="grow">{statement}</code>
        <CopyButton class="small no-export" text={statement} />
        <Button class="small no-export" onClick={write(statement)}>
          Try it
        </Button>
      </div>
      <p>
        <Caption parts={verdict} />
      </p>
    </section>
  );
}
