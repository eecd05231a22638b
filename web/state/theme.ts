import type { Session } from "./session";
import { keep, recall } from "./storage";

/** The system's theme, until the user picks the other. */
export class Theme {
  constructor(private readonly session: Session) {
    session.root.dataset.theme = recall("theme") ?? "";
  }

  get current(): string {
    return (
      this.session.root.dataset.theme ||
      (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light")
    );
  }

  toggle = (): void => {
    const theme = this.current === "dark" ? "light" : "dark";
    this.session.root.dataset.theme = theme;
    keep("theme", theme);
  };
}
