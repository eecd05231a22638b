// The page itself.

import { correlationFlip } from "./features/query/examples";
import { savedIn } from "./features/share/saved-page";
import { firstScreen } from "./features/start/first-screen";
import { followAddress, hasAddress } from "./shell/address";
import { mount } from "./shell/mount";

const host = document.getElementById("planscope");
const saved = savedIn(document);
if (host) {
  const home = saved?.moment ?? firstScreen;
  const session = mount(host, hasAddress() ? { scenario: { version: 1 } } : home, true);
  if (saved?.talk) session.dialog.value = "present";
  followAddress(session, { home, unnamed: saved?.moment ?? { scenario: correlationFlip } });
}
