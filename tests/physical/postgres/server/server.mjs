// A PostgreSQL server of our own, in a temporary folder, that only a Unix socket there reaches.

import { execFileSync, spawnSync } from "node:child_process";
import { appendFileSync, chownSync, cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { constants, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { execute } from "../execute.mjs";
import { Database } from "./database.mjs";

// The planner reads none of these but `jit`, so plans are those of the default settings.
const CONFIGURATION = `
listen_addresses = ''
autovacuum = off
jit = off
timezone = 'UTC'
fsync = off
full_page_writes = off
wal_level = minimal
max_wal_senders = 0
max_parallel_maintenance_workers = 0
`;

// Under "C" a plain index serves LIKE, which it does not on a usual server. This locale is not
// "C" to the planner, yet sorts alike on every machine.
const LOCALE = "C.UTF-8";

// Node runs `exit` handlers after a signal only if the signal is handled.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"])
  process.on(signal, () => process.exit(128 + constants.signals[signal]));

export class Server {
  /** Starts the server whose programs are in `bin`. It stops with this process at the latest. */
  static start(bin) {
    const server = new Server(bin);
    try {
      server.#launch();
    } catch (error) {
      server.stop();
      throw error;
    }
    return server;
  }

  constructor(bin) {
    this.bin = bin;
    this.folder = mkdtempSync(join(tmpdir(), "planscope-pg-"));
    this.data = join(this.folder, "data");
    // PGOPTIONS would change plans, and PGHOSTADDR or PGSERVICE would lead to another server.
    const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("PG"));
    this.env = { ...Object.fromEntries(inherited), PGHOST: this.folder, PGUSER: "postgres" };
    // PostgreSQL refuses to run as root.
    this.owner = process.getuid() === 0 ? { uid: idOfNobody("-u"), gid: idOfNobody("-g") } : {};
    process.on("exit", this.stop);
  }

  /** Blocks, so that no signal can come between the server's start and our knowing of it. */
  #launch() {
    if (this.owner.uid) chownSync(this.folder, this.owner.uid, this.owner.gid);
    if (this.#asOwner("postgres", "--version").error?.code === "EACCES") {
      // The project is in a folder that only root may enter.
      cpSync(dirname(this.bin), join(this.folder, "programs"), { recursive: true, verbatimSymlinks: true });
      this.bin = join(this.folder, "programs", "bin");
    }
    const options = [
      "--username=postgres",
      "--auth=trust",
      "--encoding=UTF8",
      `--locale=${LOCALE}`,
      "--no-sync",
    ];
    const made = this.#asOwner("initdb", ...options, this.data);
    if (made.status !== 0) throw new Error(`initdb: ${made.error?.message ?? made.stderr}`);
    const socket = `unix_socket_directories = '${this.folder}'\n`;
    appendFileSync(join(this.data, "postgresql.conf"), CONFIGURATION + socket);
    const log = join(this.folder, "log");
    if (this.#asOwner("pg_ctl", "start", "--wait", "--pgdata", this.data, "--log", log).status !== 0)
      throw new Error(`PostgreSQL did not start:\n${readFileSync(log, "utf8")}`);
  }

  #asOwner(program, ...args) {
    const options = { ...this.owner, cwd: this.folder, env: this.env, encoding: "utf8" };
    return spawnSync(join(this.bin, program), args, options);
  }

  /** Runs a client program, such as `psql`, against this server. */
  client(program, args, input) {
    return execute(join(this.bin, program), args, { env: this.env, input });
  }

  async createDatabase(name) {
    await this.client("createdb", [name]);
    return new Database(this, name);
  }

  stop = () => {
    process.off("exit", this.stop);
    this.#asOwner("pg_ctl", "stop", "--wait", "--mode=immediate", "--pgdata", this.data);
    rmSync(this.folder, { recursive: true, force: true });
  };
}

const idOfNobody = (flag) => Number(execFileSync("id", [flag, "nobody"], { encoding: "utf8" }));
