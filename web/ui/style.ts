// One style sheet for every shadow root, and the fonts, which only a document can hold.

import sansGreek from "@fontsource-variable/inter/files/inter-greek-wght-normal.woff2?url";
import sans from "@fontsource-variable/inter/files/inter-latin-wght-normal.woff2?url";
import mono from "@fontsource-variable/jetbrains-mono/files/jetbrains-mono-latin-wght-normal.woff2?url";
import joins from "../generated/joins.otf?url";
import base from "./base.css?inline";

// Where two rules weigh the same, a feature's wins over a shared one.
const features = import.meta.glob<string>("../features/**/*.css", {
  query: "?inline",
  import: "default",
  eager: true,
});
const shared = import.meta.glob<string>(["../{draw,shell,ui}/*.css", "!./base.css"], {
  query: "?inline",
  import: "default",
  eager: true,
});

export const styleSheet = new CSSStyleSheet();
styleSheet.replaceSync([base, ...Object.values(shared), ...Object.values(features)].join("\n"));

export const FONTS = [
  { family: "Planscope Joins", url: joins, unicodeRange: "U+22C8-22CA, U+25B7, U+27D5-27D7, U+2A1D" },
  { family: "Planscope Sans", url: sans, unicodeRange: "U+0-36F, U+2000-22FF" },
  { family: "Planscope Sans", url: sansGreek, unicodeRange: "U+370-3FF" },
  { family: "Planscope Mono", url: mono, unicodeRange: "U+0-36F, U+2000-22FF" },
];

let fonts: Promise<unknown> | undefined;

/** Layouts measure text, so nothing is drawn before this settles. */
export function loadFonts(): Promise<unknown> {
  fonts ??= Promise.allSettled(
    FONTS.map(({ family, url, unicodeRange }) => {
      const face = new FontFace(family, `url("${url}")`, { weight: "100 900", unicodeRange });
      document.fonts.add(face);
      return face.load();
    }),
  );
  return fonts;
}
