CREATE TABLE users (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  email TEXT UNIQUE,
  city TEXT,
  age INTEGER,
  joined DATE
);
CREATE TABLE orders (
  id INTEGER PRIMARY KEY,
  user_id INTEGER REFERENCES users (id),
  status TEXT,
  qty INTEGER,
  total DECIMAL(8, 2),
  placed TIMESTAMP
);
CREATE TABLE items (
  order_id INTEGER NOT NULL REFERENCES orders (id),
  sku INTEGER,
  price INTEGER
);
-- With no rows it is planned on defaults, which fill several pages.
CREATE TABLE visits (id INTEGER PRIMARY KEY, url TEXT, referrer TEXT);

-- Few rows, but with NULLs, zeros, duplicates, and users who never ordered.
INSERT INTO users
SELECT n,
  CASE n % 4 WHEN 0 THEN 'Ada' WHEN 1 THEN 'Alan' WHEN 2 THEN 'Edgar' ELSE 'Pat' END,
  CASE WHEN n % 6 > 0 THEN 'user' || n || '@example.com' END,
  CASE n % 5 WHEN 0 THEN NULL WHEN 1 THEN 'Oslo' WHEN 2 THEN 'Lima' ELSE 'Lyon' END,
  CASE WHEN n % 7 > 0 THEN 18 + n * 11 % 45 END,
  CASE WHEN n % 9 > 0 THEN DATE '2023-01-01' + n * 37 END
FROM generate_series(1, 24) AS numbers (n);
INSERT INTO orders
SELECT n,
  CASE WHEN n % 13 > 0 THEN 1 + n * 7 % 20 END,
  CASE n % 7 WHEN 0 THEN NULL WHEN 1 THEN 'open' WHEN 2 THEN 'returned' ELSE 'paid' END,
  CASE WHEN n % 11 > 0 THEN n % 6 END,
  CASE WHEN n % 17 > 0 THEN n * 37 % 200 + 0.5 END,
  TIMESTAMP '2024-01-01' + n * INTERVAL '17 hours'
FROM generate_series(1, 90) AS numbers (n);
INSERT INTO items
SELECT 1 + n * 7 % 30, CASE WHEN n % 19 > 0 THEN n % 12 END, 5 + n * 13 % 60
FROM generate_series(1, 240) AS numbers (n);
