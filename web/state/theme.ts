import type { Session } from "./session";
import { readPreference, savePreference } from "./storage";

/** The system's theme, until the user picks the other. */
export class Theme {
  constructor(private readonly session: Session) {
    session.root.dataset.theme = readPreference("theme") ?? "";
  }

  toggle = (): void => {
    const { dataset } = this.session.root;
    const isDark = dataset.theme
      ? dataset.theme === "dark"
      : matchMedia("(prefers-color-scheme: dark)").matches;
    dataset.theme = isDark ? "light" : "dark";
    savePreference("theme", dataset.theme);
  };
}
