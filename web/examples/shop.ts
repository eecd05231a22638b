import type { Scenario } from "../generated";

const SCHEMA = `CREATE TABLE users (
  id INTEGER PRIMARY KEY,
  city INTEGER NOT NULL,
  age INTEGER NOT NULL);
CREATE TABLE orders (
  id INTEGER PRIMARY KEY,
  user_id INTEGER NOT NULL REFERENCES users);
CREATE TABLE items (
  order_id INTEGER NOT NULL REFERENCES orders,
  sku INTEGER NOT NULL);`;

const QUERY = `SELECT count(*)
FROM users, orders, items
WHERE users.id = orders.user_id
  AND orders.id = items.order_id
  AND users.city = 7
  AND users.age = 30`;

const shop = (title: string, query: string, strength: number): Scenario => ({
  version: 1,
  title,
  schema: SCHEMA,
  statistics: {
    users: {
      rows: 10_000,
      columns: { id: { distinct: 10_000 }, city: { distinct: 100 }, age: { distinct: 50 } },
      correlations: [{ columns: ["city", "age"], strength }],
    },
    orders: { rows: 50_000, columns: { id: { distinct: 50_000 }, user_id: { distinct: 10_000 } } },
    items: { rows: 200_000, columns: { order_id: { distinct: 50_000 }, sku: { distinct: 2000 } } },
  },
  query,
  profile: "textbook",
});

/** The first screen. */
export const correlationFlip = shop(
  "Shop: correlation flips the order",
  `${QUERY}\n  AND items.sku = 42`,
  0.49,
);
export const workedExample = shop("Shop: one order costs 4,000 times more", QUERY, 0);
