// The page itself.

import { wholeBuild } from "./engine/module";
import { firstScreen } from "./features/query/examples";
import { savedIn } from "./features/share/saved-page";
import { mount } from "./shell/mount";
import { followAddress, hasAddress } from "./state/address";

const host = document.getElementById("planscope");
const saved = savedIn(document);
if (host) {
  const home = saved?.moment ?? firstScreen;
  const session = mount(host, hasAddress() ? { scenario: { version: 1 } } : home, true);
  if (saved?.talk) session.dialog.value = "present";
  followAddress(session, home);
  // Fetched early, so that the page goes on working if the network goes. Whoever needs it reports a failure.
  session.watch(() => void (session.shown.value && wholeBuild().catch(() => {})));
}
