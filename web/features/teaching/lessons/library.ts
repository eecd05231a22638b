const files = import.meta.glob<string>("../../../../lessons/*.md", {
  query: "?raw",
  import: "default",
  eager: true,
});

/** `lessons/07-dphyp.md` is the lesson `dphyp`; the number gives its place. */
export const LESSONS = Object.entries(files).map(([path, markdown]) => {
  const [, title = "", summary = ""] = /^# (.*)\s+(.*)/.exec(markdown) ?? [];
  return { name: path.replace(/^.*\/\d*-?|\.md$/g, ""), title, summary, markdown };
});
