// Serves the built site under a sub-path, as a static host might.

import { serve } from "../../scripts/serve.mjs";

export default async function start() {
  const { server, url } = await serve({ base: "/some/path/" });
  process.env.PLANSCOPE_URL = url;
  return () => server.close();
}
