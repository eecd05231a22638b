// The page itself.

import { correlationFlip } from "./examples/shop";
import { followAddress } from "./share/address";
import { savedIn } from "./share/saved-page";
import { mount } from "./shell/mount";

/** The last pair of the search, where the two orders meet. */
const firstScreen = { scenario: correlationFlip, position: { stage: "search", offset: 11 } } as const;

const host = document.getElementById("planscope");
const saved = savedIn(document);
if (host) {
  const session = mount(host, saved?.moment ?? firstScreen, true);
  if (saved?.talk) session.dialog.value = "present";
  followAddress(session);
}
