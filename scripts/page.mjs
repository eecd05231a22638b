// TypeScript to `pkg/`: the site, the element and the offline page.

import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "vite";
import { writeJoinFont } from "./join-font.mjs";
import { isStale, root } from "./shell.mjs";

const gzip = (content, quick) => gzipSync(content, { level: quick ? 1 : 9 });

function prepareAssets(quick) {
  const [wasm, packed] = [join(root, "pkg/planscope_bg.wasm"), join(root, "web/generated/engine.bin")];
  if (isStale(packed, wasm)) writeFileSync(packed, gzip(readFileSync(wasm), quick));
  writeJoinFont();
}

/** The first script only warms the engine, so the rest of the page and its fonts are asked for beside it. */
const preloadPage = {
  name: "preload-page",
  transformIndexHtml(_, { bundle }) {
    const files = Object.values(bundle);
    const page = files.find(({ facadeModuleId }) => facadeModuleId?.endsWith("web/page.ts"));
    const link = (file, attrs) => ({
      tag: "link",
      injectTo: "head",
      attrs: { ...attrs, href: `./${file}`, crossorigin: true },
    });
    const fonts = files.map(({ fileName }) => fileName).filter((name) => name.endsWith(".woff2"));
    return [
      ...[page.fileName, ...page.imports].map((file) => link(file, { rel: "modulepreload" })),
      ...fonts.map((file) => link(file, { rel: "preload", as: "font" })),
    ];
  },
};

function bundle(options, quick, plugins = []) {
  return build({
    root,
    plugins,
    base: "./",
    configFile: false,
    publicDir: false,
    logLevel: "error",
    build: {
      target: "es2023",
      cssTarget: "chrome123",
      minify: !quick,
      reportCompressedSize: false,
      ...options,
    },
  });
}

/** `quick` trades size for time. */
export async function buildSite({ quick = false } = {}) {
  prepareAssets(quick);
  await bundle({ outDir: "pkg/site", modulePreload: { polyfill: false } }, quick, [preloadPage]);
}

/** One classic script with the wasm, the workers and the fonts inside, since `file://` can load nothing else. */
async function bundleScript(entry, quick) {
  const lib = { entry, formats: ["iife"], name: "Planscope" };
  const [{ output }] = await bundle({ write: false, lib }, quick);
  return output[0].code;
}

export async function buildPage({ quick = false } = {}) {
  await buildSite({ quick });
  writeFileSync(join(root, "pkg/element.js"), await bundleScript("web/element/index.ts", quick));

  // The script travels gzipped, and unpacks itself.
  const packed = gzip(await bundleScript("web/page.ts", quick), quick).toString("base64");
  const code = `fetch("data:;base64,${packed}")
  .then(({ body }) => new Response(body.pipeThrough(new DecompressionStream("gzip"))).text())
  .then((code) => Function(code)());`;
  const page = readFileSync(join(root, "index.html"), "utf8")
    .replace(/\s*<link rel="preload"[^>]*>/, "")
    .replace(
      /<script .*<\/script>/,
      () => `<script type="application/json" id="planscope-saved">null</script>\n<script>${code}</script>`,
    );
  writeFileSync(join(root, "pkg/planscope.html"), page);

  // The site hands these out: "Save as HTML" starts from one, and embed code names the other.
  for (const file of ["planscope.html", "element.js"])
    copyFileSync(join(root, "pkg", file), join(root, "pkg/site", file));
}
