import { saveMemo } from "../export/memo";
import { FramesDialog, PictureDialog } from "../export/Pictures";
import { saveTikz } from "../export/tikz";
import { TalkBar, TalkDrawer } from "../present/Present";
import type { Feature } from "../registry";
import { ShareDialog, saveAsPage } from "../share/Share";

export default {
  tools: [
    { id: "share", title: "Share", place: "header", order: 90, component: ShareDialog },
    { id: "present", title: "Present", place: "header", order: 99, component: TalkDrawer },
    {
      id: "picture",
      title: "Picture…",
      hint: "Any view at this step, as SVG or PNG",
      place: "export",
      order: 10,
      component: PictureDialog,
    },
    {
      id: "frames",
      title: "Steps or a sweep…",
      hint: "As a PDF or a GIF",
      place: "export",
      order: 11,
      component: FramesDialog,
    },
    { id: "tikz", title: "Plan as TikZ", place: "export", order: 20, action: saveTikz },
    {
      id: "memo-csv",
      title: "Memo as CSV",
      place: "export",
      order: 21,
      action: (session) => saveMemo(session, "csv"),
    },
    {
      id: "memo-latex",
      title: "Memo as LaTeX",
      place: "export",
      order: 22,
      action: (session) => saveMemo(session, "tex"),
    },
    {
      id: "html",
      title: "Save as HTML",
      hint: "All of Planscope with this scenario, for use offline",
      place: "export",
      order: 90,
      action: saveAsPage,
    },
  ],
  overlay: TalkBar,
} satisfies Feature;
