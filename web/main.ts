// The page itself.

import { correlationFlip } from "./examples/shop";
import { followAddress } from "./share/address";
import { savedIn } from "./share/saved-page";
import { mount } from "./shell/mount";

const host = document.getElementById("planscope");
const saved = savedIn(document);
if (host) {
  const session = mount(host, saved?.moment ?? { scenario: correlationFlip }, true);
  if (saved?.talk) session.dialog.value = "present";
  followAddress(session);
}
