import type { Moment } from "../../state/moment";
import { correlatedShop } from "../query/examples";

/** It starts before the flip. */
export const firstScreen: Moment = { scenario: correlatedShop(0.05), place: "start" };
