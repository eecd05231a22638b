import type { Scenario } from "../../generated";

const QUERY = `SELECT count(*)
FROM users, orders, items
WHERE users.id = orders.user_id
  AND orders.id = items.order_id
  AND users.city = 7
  AND users.age = 30`;

const shop = (title: string, query: string, strength: number): Scenario => ({
  version: 1,
  title,
  dataset: "shop",
  statistics: { users: { correlations: [{ columns: ["city", "age"], strength }] } },
  query,
  profile: "textbook",
});

export const correlatedShop = (strength: number) =>
  shop("Shop: correlation flips the order", `${QUERY}\n  AND items.sku = 42`, strength);

export const correlationFlip = correlatedShop(0.49);
export const workedExample = shop("Shop: one order costs 4,000 times more", QUERY, 0);
