import { planner, remote } from "./planner";
import type { Engine } from "./protocol";

/** The text of a file or a response. The engine decodes it, so that it reads as on the command line. */
export async function readText(source: Blob | Response, name: string): Promise<string> {
  return remote<Engine>(planner.foreground).readText(name, new Uint8Array(await source.arrayBuffer()));
}
