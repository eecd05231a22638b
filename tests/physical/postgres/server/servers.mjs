// The servers of one run. Each is started, and each random schema built, when first asked for.

import { existsSync } from "node:fs";
import { buildApplication } from "../random/application.mjs";
import { postgres18 } from "./install.mjs";
import { Server } from "./server.mjs";

export const PEER = "HypoPG (Debian's postgresql-15-hypopg)";
const PEER_BIN = "/usr/lib/postgresql/15/bin";
const PEER_EXTENSION = "/usr/share/postgresql/15/extension/hypopg.control";

export class Servers {
  #main;
  #peer;
  #applications = new Map();

  async main() {
    this.#main ??= Server.start(await postgres18());
    return this.#main;
  }

  async application(seed) {
    if (!this.#applications.has(seed))
      this.#applications.set(seed, await buildApplication(await this.main(), seed));
    return this.#applications.get(seed);
  }

  /** A server that has HypoPG, or undefined if that is not installed. */
  peer() {
    if (existsSync(PEER_EXTENSION)) this.#peer ??= Server.start(PEER_BIN);
    return this.#peer;
  }

  stop() {
    this.#main?.stop();
    this.#peer?.stop();
  }
}
