// How to get a plan out of each engine.

import * as v from "valibot";
import { field } from "../../state/field";
import { useField } from "../../state/hooks";
import { CopyButton } from "../../ui/CopyButton";
import { Tabs } from "../../ui/Tabs";

const ENGINES = ["PostgreSQL", "DuckDB"] as const;
const ENGINE = field("real-plan.engine", v.picklist(ENGINES), "PostgreSQL", { lasting: true });

const COMMANDS = { PostgreSQL: "EXPLAIN (ANALYZE, BUFFERS)", DuckDB: "EXPLAIN (ANALYZE, FORMAT JSON)" };

export function Commands() {
  const [engine, setEngine] = useField(ENGINE);
  return (
    <section class="stack real-commands">
      <h3>1. Put this in front of your query, and run it</h3>
      <Tabs
        label="Your database"
        options={ENGINES.map((value) => ({ value, label: value }))}
        value={engine}
        onChange={setEngine}
      />
      <div class="well real-command">
        <pre>
          <b>{COMMANDS[engine]}</b>
          {"\n"}
          <span class="muted">SELECT * FROM your_query;</span>
        </pre>
        <CopyButton text={`${COMMANDS[engine]}\n`} />
      </div>
      <p class="muted">
        <code>ANALYZE</code> really runs the query, to count and time its rows. If it changes data, put it
        between <code>BEGIN</code> and <code>ROLLBACK</code>.
      </p>
    </section>
  );
}
