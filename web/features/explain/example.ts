import type { Scenario } from "../../generated";

/** Near a flip: it uses one index, ignores another that could serve it, and lacks a third. */
export const postgresExample: Scenario = {
  version: 1,
  title: "PostgreSQL's planner",
  profile: "postgres",
  schema: `CREATE TABLE customers (
  id INTEGER PRIMARY KEY,
  email TEXT NOT NULL,
  city TEXT NOT NULL
);
CREATE TABLE orders (
  id INTEGER PRIMARY KEY,
  customer_id INTEGER NOT NULL REFERENCES customers,
  placed DATE NOT NULL,
  total NUMERIC(10, 2) NOT NULL
);
CREATE INDEX customers_city ON customers (city);
CREATE INDEX orders_customer ON orders (customer_id);`,
  statistics: {
    customers: { rows: 20000, columns: { city: { distinct: 50 } } },
    orders: {
      rows: 200000,
      columns: { customer_id: { distinct: 20000 }, total: { distinct: 50000, min: 0, max: 1000 } },
    },
  },
  query: `SELECT c.email, o.placed, o.total
FROM customers c
JOIN orders o ON o.customer_id = c.id
WHERE c.city = 'Porto'
  AND o.total > 900
ORDER BY o.placed DESC
LIMIT 20`,
};
