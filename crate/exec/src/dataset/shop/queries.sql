-- flip: Two filters compete to go first
SELECT count(*)
FROM users, orders, items
WHERE users.id = orders.user_id
  AND orders.id = items.order_id
  AND users.city = 7
  AND users.age = 30
  AND items.sku = 42;

-- buyers: What one city's thirty-year-olds buy
SELECT items.sku, count(*) AS sold
FROM users
JOIN orders ON orders.user_id = users.id
JOIN items ON items.order_id = orders.id
WHERE users.city = 7 AND users.age = 30
GROUP BY items.sku
ORDER BY sold DESC, items.sku
LIMIT 10;
