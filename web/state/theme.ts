import type { Session } from "./session";

const KEY = "planscope.theme";

/** The system's theme, until the user picks the other. */
export class Theme {
  constructor(private readonly session: Session) {
    try {
      const saved = localStorage.getItem(KEY);
      if (saved) session.root.dataset.theme = saved;
    } catch {
      // With storage blocked, the choice lasts for this visit.
    }
  }

  get current(): string {
    return (
      this.session.root.dataset.theme ??
      (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light")
    );
  }

  toggle = (): void => {
    const theme = this.current === "dark" ? "light" : "dark";
    this.session.root.dataset.theme = theme;
    try {
      localStorage.setItem(KEY, theme);
    } catch {
      // As above.
    }
  };
}
