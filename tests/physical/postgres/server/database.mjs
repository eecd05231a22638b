// One database of a server, through psql and pg_dump.

export class Database {
  constructor(server, name) {
    this.server = server;
    this.name = name;
  }

  #psql(args, input) {
    const options = ["--no-psqlrc", "--quiet", "--tuples-only", "--no-align", "--set=ON_ERROR_STOP=1"];
    return this.server.client("psql", [...options, "--dbname", this.name, ...args], input);
  }

  /** Runs a script, and gives each row that it returns as text. */
  async run(script) {
    return (await this.#psql(["--record-separator-zero"], script)).split("\0").slice(0, -1);
  }

  /** The same, where each row is one JSON value. */
  async json(script) {
    return (await this.run(script)).map((row) => JSON.parse(row));
  }

  /** Loads CSV that has a header. Foreign keys are not checked, so tables may come in any order. */
  async load(table, csv) {
    const copy = `COPY ${table} FROM STDIN (FORMAT csv, HEADER match)`;
    await this.#psql(["--command", "SET session_replication_role = replica", "--command", copy], csv);
  }

  /** The plan of each `{ before, query }`. What `before` does is rolled back. */
  async plans(cases) {
    const explain = ({ before, query }) => `BEGIN; ${before}\nEXPLAIN (FORMAT JSON) ${query};\nROLLBACK;`;
    const explained = await this.json(cases.map(explain).join("\n"));
    if (explained.length !== cases.length)
      throw new Error(`${cases.length} queries gave ${explained.length} plans.`);
    return explained.map(([{ Plan }]) => Plan);
  }

  async plan(item) {
    return (await this.plans([item]))[0];
  }

  /** The cases, each with its `plan`. */
  async withPlans(cases) {
    const plans = await this.plans(cases);
    return cases.map((item, i) => ({ ...item, plan: plans[i] }));
  }

  /** All that Planscope is told of the database. */
  dump() {
    return this.server.client("pg_dump", ["--no-data", "--statistics", "--no-owner", this.name]);
  }
}
