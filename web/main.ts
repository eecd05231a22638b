// The page itself.

import { correlationFlip } from "./examples/shop";
import { followAddress } from "./share/address";
import { mount } from "./shell/mount";

const host = document.getElementById("planscope");
if (host) followAddress(mount(host, { scenario: correlationFlip }, true));
