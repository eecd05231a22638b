// An exercise as text, for the screen and for paper.

import { type ComponentChildren, render } from "preact";
import { Table } from "../../../ui/Table";
import type { Exercise } from "./exercise";

export interface Task extends Exercise {
  id: string;
  title: string;
}

interface StatementProps {
  task: Task;
  number: number;
  /** Draws its sentences. */
  prose?: (text: string) => ComponentChildren;
}

export function Statement({ task, number, prose = String }: StatementProps) {
  return (
    <>
      <h3>
        {number}. {task.title}
      </h3>
      <p>{prose(task.question)}</p>
      {task.rules && (
        <ul>
          {task.rules.map((rule) => (
            <li key={rule}>{prose(rule)}</li>
          ))}
        </ul>
      )}
      {task.sql && <pre class="well">{task.sql}</pre>}
      <div class="exercise-tables">
        {task.tables.map(([header = [], ...rows], index) => (
          <Table key={index} columns={header}>
            {rows.map((cells, row) => (
              <tr key={row}>
                {cells.map((cell, column) => (
                  <td key={column}>{cell}</td>
                ))}
              </tr>
            ))}
          </Table>
        ))}
      </div>
    </>
  );
}

export function WorkedAnswer({ task }: { task: Task }) {
  return (
    <>
      {task.fields.map(({ label, answer }) => (
        <p key={label}>
          {label}: <b>{answer}</b>
        </p>
      ))}
      <ul>
        {task.worked.map((line, index) => (
          <li key={index}>{line}</li>
        ))}
      </ul>
    </>
  );
}

const PAPER = `
  body { font: 11pt/1.4 system-ui, sans-serif; }
  article { break-inside: avoid; margin-bottom: 18pt; }
  p { margin: 4pt 0; }
  .exercise-tables { display: flex; align-items: start; gap: 24pt; margin: 8pt 0; }
  table { border-collapse: collapse; }
  th, td { padding: 2pt 8pt; border: 0.5pt solid #888; text-align: left; }
  .blank { margin-top: 10pt; }
  .blank::after { content: ""; display: inline-block; width: 150pt; margin-left: 6pt; border-bottom: 0.5pt solid; }
  .key { break-before: page; }`;

/** The key starts on a page of its own, so that it can be left out of the handout. */
export function printSheet(tasks: Task[], seed: number): void {
  document.getElementById("planscope-print")?.remove();
  const frame = Object.assign(document.createElement("iframe"), {
    id: "planscope-print",
    title: "The sheet to print",
    ariaHidden: "true",
    tabIndex: -1,
  });
  frame.style.cssText = "position: fixed; width: 0; height: 0; border: 0";
  const paper = document.body.appendChild(frame).contentWindow;
  if (!paper) return;
  paper.document.title = `Query optimization, set ${seed}`;
  render(
    <>
      <style>{PAPER}</style>
      <h1>{paper.document.title}</h1>
      {tasks.map((task, index) => (
        <article key={task.id}>
          <Statement task={task} number={index + 1} />
          {task.fields.map(({ label, choices }) => (
            <p key={label} class="blank">
              {label}
              {choices && ` (${choices.join(" or ")})`}:
            </p>
          ))}
        </article>
      ))}
      <h1 class="key">Key to set {seed}</h1>
      {tasks.map((task, index) => (
        <article key={task.id}>
          <h3>
            {index + 1}. {task.title}
          </h3>
          <WorkedAnswer task={task} />
        </article>
      ))}
    </>,
    paper.document.body,
  );
  paper.print();
}
