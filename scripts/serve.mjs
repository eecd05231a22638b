// A static server for the built site, on this machine only. It needs no package, so that `npx planscope` needs none.

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, posix } from "node:path";
import { fileURLToPath } from "node:url";

const SITE = fileURLToPath(new URL("../pkg/site", import.meta.url));
const TYPES = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".json": "application/json",
  ".wasm": "application/wasm",
  ".woff2": "font/woff2",
};

/** Resolves to the server and its address. With `port` 0, any free port is taken. */
export function serve({ port = 0, directory = SITE, base = "/" } = {}) {
  const server = createServer(async (request, response) => {
    try {
      const { pathname } = new URL(request.url, "http://localhost");
      const path = posix.normalize(decodeURIComponent(pathname).replaceAll("\\", "/"));
      if (!path.startsWith(base)) throw new Error("outside the site");
      const file = join(directory, path.slice(base.length), path.endsWith("/") ? "index.html" : "");
      const content = await readFile(file);
      const type = TYPES[extname(file)] ?? "application/octet-stream";
      response.writeHead(200, { "content-type": type }).end(content);
    } catch {
      response.writeHead(404).end("Not found");
    }
  });
  return new Promise((resolve, reject) => {
    server.once("error", reject);
    server.listen(port, "127.0.0.1", () =>
      resolve({ server, url: `http://127.0.0.1:${server.address().port}${base}` }),
    );
  });
}
