// Three tables whose estimates can be worked out by hand.

export const schema = `
  CREATE TABLE users (id INTEGER PRIMARY KEY, city INTEGER, age INTEGER);
  CREATE TABLE orders (id INTEGER PRIMARY KEY, user_id INTEGER);
  CREATE TABLE items (order_id INTEGER, sku INTEGER);`;

export const query = `SELECT count(*) FROM users, orders, items
WHERE users.id = orders.user_id AND orders.id = items.order_id AND city = 1 AND age = 2 AND sku = 3`;

const table = (rows, distinct) => ({
  rows,
  columns: Object.fromEntries(Object.entries(distinct).map(([name, count]) => [name, { distinct: count }])),
});

export function shop(strength = 0) {
  const correlations = [{ columns: ["city", "age"], strength }];
  const statistics = {
    users: { ...table(1000, { id: 1000, city: 20, age: 10 }), correlations },
    orders: table(8000, { id: 8000, user_id: 1000 }),
    items: table(40_000, { order_id: 8000, sku: 200 }),
  };
  return { version: 1, schema, statistics, query, profile: "textbook" };
}

/** The cost of each of the two orders, from the definition of a correlation. */
export function costs(strength) {
  const [a, b] = [1 / 20, 1 / 10];
  const users = 1000 * (a * b + strength * (strength >= 0 ? Math.min(a, b) - a * b : a * b));
  const result = (users * 200) / 1000;
  return { usersFirst: users * 8 + result, itemsFirst: 200 + result };
}

/** The two tables that a three-table join tree joins first. */
export const firstJoin = (tree) => tree.find(Array.isArray).toSorted();
