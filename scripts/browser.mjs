// How the tests and the screenshot command start the system's Chromium.

import { findProgram } from "./shell.mjs";

const executablePath = process.env.CHROMIUM ?? findProgram("chromium", "chromium-browser", "google-chrome");

export const launchOptions = {
  // Off PATH, Playwright knows where each system installs Chrome.
  ...(executablePath ? { executablePath } : { channel: "chrome" }),
  args: ["--disable-gpu", "--disable-quic"],
};

/** The same browser without its windows takes a fifth less time, so the tests prefer it. */
const shell = process.env.CHROMIUM ?? findProgram("chromium-headless-shell");
export const testOptions = { ...launchOptions, ...(shell && { executablePath: shell, channel: undefined }) };
