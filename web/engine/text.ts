import type { Scenario } from "../generated";
import { planner, remote } from "./planner";
import { type Engine, FileError } from "./protocol";

const engine = remote<Engine>(planner.foreground);

/** The text of a file or a response. The engine decodes it, so that it reads as on the command line. */
export async function readText(source: Blob | Response, name: string): Promise<string> {
  try {
    return await engine.readText(name, new Uint8Array(await source.arrayBuffer()));
  } catch (error) {
    throw new FileError(name, error);
  }
}

/**
 * Text from outside becomes a scenario only by way of the engine, which names whatever is wrong with it.
 * A bare `graph` is written out as SQL, for the editor to show.
 */
export async function readScenario(text: string): Promise<Scenario> {
  return engine.expand(await engine.readScenario(text));
}
