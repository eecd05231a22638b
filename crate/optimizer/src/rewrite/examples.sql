-- decorrelate lift_correlation
SELECT name FROM users u WHERE EXISTS (SELECT 1 FROM orders o WHERE o.user_id = u.id AND o.qty = 5)
SELECT name FROM users u WHERE 2 IN (SELECT o.qty FROM orders o WHERE o.user_id = u.id ORDER BY o.placed LIMIT 2)

-- decorrelate guard_subquery
SELECT id, CASE WHEN qty = 1 THEN 0 ELSE (SELECT age / (qty - 1) FROM users u WHERE u.id = user_id) END FROM orders
SELECT id, CASE WHEN qty = 1 THEN 0 ELSE (SELECT age FROM users u WHERE u.id = user_id) END FROM orders

-- decorrelate subquery_without_from
SELECT id, (SELECT age + 1) FROM users
SELECT id, (SELECT count(*) FROM orders o WHERE o.user_id = u.id) FROM users u

-- decorrelate join_domain
SELECT id FROM orders o WHERE total > (SELECT avg(total) FROM orders p WHERE p.status IS NOT DISTINCT FROM o.status)
SELECT id FROM orders WHERE total > (SELECT avg(total) FROM orders)

-- decorrelate scalar_aggregate
SELECT name, (SELECT count(*) FROM orders o WHERE o.user_id = u.id) AS orders FROM users u
SELECT name, (SELECT max(total) FROM orders o WHERE o.user_id = u.id) AS largest FROM users u

-- decorrelate sink_domain
SELECT u.name, latest.id FROM users u, LATERAL (SELECT o.id FROM orders o WHERE o.user_id = u.id ORDER BY o.placed DESC LIMIT 2) latest
SELECT u.name, mine.id FROM users u, LATERAL (SELECT o.id FROM orders o WHERE o.user_id = u.id) mine

-- decorrelate keep_subplan passes.rewrites=postgres
SELECT name, (SELECT sum(qty) FROM orders o WHERE o.user_id = u.id) AS bought FROM users u
SELECT name FROM users u WHERE EXISTS (SELECT 1 FROM orders o WHERE o.user_id = u.id)

-- decorrelate independent
SELECT name, (SELECT sum(qty) FROM orders o WHERE o.user_id = u.id) AS bought FROM users u
SELECT name FROM users u WHERE NOT EXISTS (SELECT 1 FROM orders o WHERE o.user_id = u.id)

-- deliminator substitute_domain
SELECT name, (SELECT max(total) FROM orders o WHERE o.user_id = u.id) AS largest FROM users u
SELECT name, (SELECT max(total) FROM orders o WHERE o.user_id = u.id) AS largest FROM users u WHERE city = 'Oslo'

-- deliminator unread_domain
SELECT name, (SELECT count(*) FROM users v WHERE v.age = u.age) AS peers FROM users u
SELECT name, (SELECT count(*) FROM users v WHERE v.age > u.age) AS elders FROM users u

-- expression_rewriter constant_order_normalization
SELECT name FROM users WHERE 30 < age
SELECT name FROM users WHERE id < age

-- expression_rewriter constant_folding
SELECT name FROM users WHERE age > 20 + 2 * 5
SELECT CASE WHEN age < 0 THEN 1 / 0 ELSE age END FROM users

-- expression_rewriter distributivity
SELECT o.id FROM users u, orders o WHERE (u.id = o.user_id AND u.age < 30) OR (u.id = o.user_id AND o.qty = 5)
SELECT id FROM orders WHERE (qty = 1 AND 10 / qty > 4) OR (qty = 2 AND 10 / qty > 4)

-- expression_rewriter arithmetic_simplification
SELECT age * 1 + 0 FROM users
SELECT age * 0 FROM users

-- expression_rewriter case_simplification
SELECT CASE WHEN 1 > 2 THEN city WHEN 2 > 1 THEN name ELSE email END FROM users
SELECT CASE WHEN age = age THEN name ELSE city END FROM users

-- expression_rewriter conjunction_simplification
SELECT name FROM users WHERE age > 30 OR 1 = 2
SELECT id, age > 30 AND NOT (age > 30) AS neither, city LIKE 'L_' OR NOT city LIKE 'L_' AS either FROM users

-- expression_rewriter date_part_simplification
SELECT date_part('ye' || 'ar', joined) FROM users
SELECT date_part(CASE WHEN id < 9 THEN 'year' ELSE 'month' END, joined) FROM users

-- expression_rewriter date_trunc_simplification
SELECT id FROM orders WHERE date_trunc('month', placed) = TIMESTAMP '2024-02-01'
SELECT id FROM orders WHERE date_trunc('month', placed) = TIMESTAMP '2024-02-15'

-- expression_rewriter comparison_simplification
SELECT name FROM users WHERE age < 30.5
SELECT name FROM users WHERE age = age

-- expression_rewriter in_clause_simplification
SELECT name FROM users WHERE CAST(age AS NUMERIC) IN (29, 40)
SELECT name FROM users WHERE CAST(age AS NUMERIC) IN (29, 39.5)

-- expression_rewriter equal_or_null_simplification
SELECT a.id, b.id FROM users a, users b WHERE a.city = b.city OR (a.city IS NULL AND b.city IS NULL)
SELECT id, city = email OR (city IS NULL AND email IS NULL) AS same FROM users

-- expression_rewriter move_constants
SELECT name FROM users WHERE age + 10 > 40
SELECT name FROM users WHERE age * 2 = 59

-- expression_rewriter move_unary_minus
SELECT name FROM users WHERE -age < -30
SELECT name FROM users WHERE -age < -id

-- expression_rewriter monotone_preimage
SELECT name FROM users WHERE extract(year FROM joined) = 2024
SELECT name FROM users WHERE extract(month FROM joined) = 3

-- expression_rewriter like_optimization
SELECT id FROM users WHERE name LIKE 'A%'
SELECT id FROM users WHERE name LIKE 'A_a%'

-- expression_rewriter left_to_prefix
SELECT id FROM users WHERE left(name, 2) = 'Al'
SELECT id FROM users WHERE left(name, 3) = 'Al'

-- expression_rewriter ordered_aggregate
SELECT sum(qty ORDER BY placed) FROM orders
SELECT string_agg(name, ' ' ORDER BY id DESC) FROM users

-- expression_rewriter distinct_aggregate
SELECT max(DISTINCT qty) FROM orders
SELECT sum(DISTINCT qty) FROM orders

-- expression_rewriter distinct_windowed
SELECT id, max(DISTINCT qty) OVER (PARTITION BY status) FROM orders
SELECT id, count(DISTINCT qty) OVER (PARTITION BY status) FROM orders

-- expression_rewriter regex_optimization
SELECT id FROM users WHERE regexp_matches(name, 'da')
SELECT id FROM users WHERE regexp_matches(name, 'd.a')

-- expression_rewriter empty_needle_removal
SELECT id, starts_with(city, '') FROM users
SELECT id, starts_with('', city) FROM users

-- expression_rewriter timestamp_comparison
SELECT id FROM orders WHERE CAST(placed AS DATE) = DATE '2024-01-03'
SELECT o.id FROM orders o, users u WHERE CAST(o.placed AS DATE) = u.joined

-- expression_rewriter predicate_factoring
SELECT id, (qty = 1 OR status = 'paid') AND (qty = 1 OR total > 100) AS wanted FROM orders
SELECT id, (qty = 1 OR status = 'paid') AND (qty = 2 OR total > 100) AS wanted FROM orders

-- expression_rewriter not_comparison_simplification
SELECT name FROM users WHERE NOT (age < 30)
SELECT name FROM users WHERE NOT (age IN (29, 40))

-- expression_rewriter not_conjunction_simplification
SELECT o.id FROM users u JOIN orders o ON u.id = o.user_id WHERE NOT (u.age < 30 OR o.qty = 0)
SELECT name FROM users WHERE NOT coalesce(age < 30 OR city = 'Oslo', FALSE)

-- cte_inlining unused_cte
WITH paid AS (SELECT * FROM orders WHERE status = 'paid') SELECT name FROM users
WITH paid AS MATERIALIZED (SELECT * FROM orders WHERE status = 'paid') SELECT id FROM paid

-- cte_inlining inline_cte
WITH spent AS (SELECT user_id, sum(total) AS total FROM orders GROUP BY user_id) SELECT total FROM spent WHERE user_id = 8
WITH spent AS (SELECT user_id, sum(total) AS total FROM orders GROUP BY user_id) SELECT a.user_id FROM spent a, spent b WHERE a.total < b.total

-- aggregate_function_rewriter average_to_sum
SELECT status, avg(qty) FROM orders GROUP BY status
SELECT status, avg(DISTINCT qty) FROM orders GROUP BY status

-- aggregate_function_rewriter shifted_sum
SELECT sum(qty + 1), sum(qty + 2) FROM orders
SELECT sum(DISTINCT qty + 1) FROM orders

-- filter_pullup above_join
SELECT o.id FROM (SELECT * FROM users WHERE id < 9) u JOIN orders o ON u.id = o.user_id
SELECT o.id, u.name FROM orders o LEFT JOIN (SELECT * FROM users WHERE id < 9) u ON u.id = o.user_id

-- filter_pullup above_projection
SELECT o.id FROM (SELECT id AS who FROM users WHERE id = 8) u JOIN orders o ON u.who = o.user_id
SELECT o.share FROM (SELECT qty, 60 / qty AS share FROM orders WHERE qty > 0) o JOIN items i ON o.qty = i.sku

-- filter_pushdown merge_filters
SELECT id FROM (SELECT * FROM orders WHERE qty > 2) big WHERE status = 'paid'
SELECT id FROM (SELECT * FROM orders WHERE qty > 2 ORDER BY id LIMIT 9) big WHERE status = 'paid'

-- filter_pushdown through_projection
SELECT name FROM (SELECT name, age + 10 AS later FROM users) u WHERE later > 50
SELECT name FROM (SELECT name, age + 10 AS later FROM users ORDER BY id LIMIT 5) u WHERE later > 50

-- filter_pushdown through_aggregate
SELECT status, count(*) FROM orders GROUP BY status HAVING status <> 'open'
SELECT status, count(*) FROM orders GROUP BY status HAVING count(*) > 13

-- filter_pushdown through_window
SELECT * FROM (SELECT id, user_id, rank() OVER (PARTITION BY user_id ORDER BY id) FROM orders) o WHERE user_id = 8
SELECT * FROM (SELECT id, user_id, rank() OVER (PARTITION BY user_id ORDER BY id) FROM orders) o WHERE id > 50

-- filter_pushdown through_order
SELECT id FROM (SELECT * FROM orders ORDER BY placed) o WHERE status = 'open'
SELECT id FROM (SELECT * FROM orders ORDER BY placed LIMIT 10) o WHERE status = 'open'

-- filter_pushdown through_set_operation
SELECT * FROM (SELECT id FROM users UNION SELECT sku FROM items) ids WHERE id < 4
WITH RECURSIVE up (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up WHERE n < 9) SELECT n FROM up WHERE n > 5

-- filter_pushdown through_with
SELECT * FROM (WITH w AS MATERIALIZED (SELECT * FROM orders) SELECT id, qty FROM w) o WHERE qty = 5
WITH w AS MATERIALIZED (SELECT * FROM orders WHERE qty = 5) SELECT id FROM w

-- filter_pushdown into_join_side
SELECT o.id FROM users u, orders o WHERE u.id = o.user_id AND u.city = 'Oslo' AND o.qty > 2
SELECT o.id FROM orders o JOIN items i ON o.qty = i.price WHERE 10 / o.qty > 1

-- filter_pushdown into_join_condition
SELECT u.name, o.total FROM users u, orders o WHERE u.id = o.user_id
SELECT u.name FROM users u LEFT JOIN orders o ON u.id = o.user_id WHERE o.qty IS DISTINCT FROM u.id

-- filter_pushdown condition_into_side
SELECT u.name, o.id FROM users u LEFT JOIN orders o ON u.id = o.user_id AND o.status = 'open'
SELECT u.name, o.id FROM users u LEFT JOIN orders o ON u.id = o.user_id AND u.city = 'Oslo'

-- filter_pushdown outer_to_inner
SELECT u.name, o.id FROM users u LEFT JOIN orders o ON u.id = o.user_id WHERE o.qty > 3
SELECT u.name, o.id FROM users u LEFT JOIN orders o ON u.id = o.user_id WHERE coalesce(o.qty, 0) = 0

-- filter_pushdown single_to_left
SELECT id, (SELECT name FROM users WHERE id = 3) FROM orders
SELECT id, (SELECT name FROM users WHERE age = 29) FROM orders

-- filter_pushdown mark_to_semi
SELECT name FROM users WHERE id IN (SELECT user_id FROM orders WHERE qty = 5)
SELECT name FROM users WHERE id IN (SELECT user_id FROM orders WHERE qty = 5) OR age > 50

-- filter_pushdown mark_to_anti
SELECT name FROM users WHERE id NOT IN (SELECT user_id FROM orders WHERE qty = 5)
SELECT name, id NOT IN (SELECT user_id FROM orders WHERE qty = 5) AS never FROM users

-- filter_pushdown transitive_filter
SELECT u.name, o.total FROM users u JOIN orders o ON u.id = o.user_id WHERE u.id < 5
SELECT u.name, o.total FROM users u LEFT JOIN orders o ON u.id = o.user_id AND o.user_id < 5

-- filter_pushdown join_dependent_filter
SELECT o.id FROM users u JOIN orders o ON u.id = o.user_id WHERE (u.city = 'Oslo' AND o.qty = 1) OR (u.city = 'Lima' AND o.qty = 2)
SELECT o.id FROM users u JOIN orders o ON u.id = o.user_id WHERE (u.city = 'Oslo' AND u.age > 30) OR o.qty = 2

-- filter_pushdown redundant_filter
SELECT name FROM users WHERE age > 20 AND age > 40
SELECT name FROM users WHERE age >= 40 AND age <> 40

-- filter_pushdown contradiction
SELECT name FROM users WHERE age > 40 AND age < 30
SELECT name FROM users WHERE age >= 40 AND age <= 40

-- cte_filter_pusher union_of_filters
WITH w AS MATERIALIZED (SELECT * FROM orders) SELECT a.id, b.id FROM w a, w b WHERE a.qty = 1 AND b.qty = 2 AND a.user_id = b.user_id
WITH w AS MATERIALIZED (SELECT * FROM orders) SELECT a.id, b.id FROM w a, w b WHERE a.qty = 1 AND a.user_id = b.user_id

-- regex_range prefix_range
SELECT id FROM users WHERE regexp_matches(email, '^user1[0-9]')
SELECT id FROM users WHERE regexp_matches(name, '^A.a|Pat')

-- in_clause in_to_or
SELECT id, qty IN (1, 3) AS odd FROM orders
SELECT id, qty + 1 IN (2, 4) AS odd FROM orders

-- in_clause in_to_mark_join
SELECT id, user_id IN (2, 3, 5, 7, 11, NULL) AS prime FROM orders
SELECT id FROM orders WHERE user_id IN (2, 3, 5, 7, 11, 13)

-- grouping_sets from_finest_grouping
SELECT status, qty, count(*), sum(total) FROM orders GROUP BY ROLLUP (status, qty)
SELECT status, qty, count(DISTINCT user_id) FROM orders GROUP BY ROLLUP (status, qty)

-- empty_result_pullup empty_input
SELECT u.name FROM users u JOIN (SELECT * FROM orders WHERE 1 = 2) o ON u.id = o.user_id
SELECT n FROM (SELECT count(*) AS n FROM orders WHERE 1 = 2 LIMIT 1) o

-- empty_result_pullup empty_side
SELECT u.name, o.total FROM users u LEFT JOIN orders o ON u.id = o.user_id AND 1 = 2
SELECT id FROM users WHERE 1 = 2 EXCEPT SELECT sku FROM items

-- window_self_join window_to_join
SELECT id, sum(total) OVER (PARTITION BY status) FROM orders
SELECT id, sum(total) OVER (PARTITION BY status ORDER BY id) FROM orders

-- projection_pullup projection_above_join
SELECT x.who, i.sku FROM (SELECT o.id, upper(u.name) AS who FROM users u JOIN orders o ON u.id = o.user_id) x JOIN items i ON i.order_id = x.id
SELECT x.one, u.name FROM users u LEFT JOIN (SELECT o.user_id, 1 AS one FROM orders o JOIN items i ON i.order_id = o.id) x ON u.id = x.user_id

-- projection_pullup merge_projections
SELECT upper(label) FROM (SELECT name || city AS label FROM users) u
SELECT upper(label), lower(label) FROM (SELECT name || city AS label FROM users) u

-- projection_pullup idle_projection
SELECT count(*) FROM (SELECT id, qty FROM orders ORDER BY id LIMIT 5) o
SELECT max(twice) FROM (SELECT qty * 2 AS twice FROM orders) o

-- outer_join_simplification weaken_outer_join
SELECT u.name, o.id FROM users u FULL JOIN orders o ON u.id = o.user_id WHERE u.age > 30
SELECT u.name, o.id FROM users u FULL JOIN orders o ON u.id = o.user_id WHERE u.age IS DISTINCT FROM 29

-- outer_join_simplification outer_to_anti
SELECT u.name FROM users u LEFT JOIN orders o ON u.id = o.user_id WHERE o.id IS NULL
SELECT u.name FROM users u LEFT JOIN orders o ON u.id = o.user_id WHERE o.status IS NULL

-- join_order
SELECT i.sku FROM items i, users u, orders o WHERE i.order_id = o.id AND o.user_id = u.id AND u.city = 'Oslo'
SELECT name FROM users WHERE city = 'Oslo'

-- partial_aggregate_pushdown eager_aggregation
SELECT o.status, sum(i.price) FROM orders o JOIN items i ON i.order_id = o.id GROUP BY o.status
SELECT o.status, median(i.price) FROM orders o JOIN items i ON i.order_id = o.id GROUP BY o.status

-- partial_aggregate_pushdown final_grouping
SELECT o.id, o.status, u.name, sum(i.price) FROM users u, orders o, items i WHERE u.id = o.user_id AND i.order_id = o.id GROUP BY o.id, o.status, u.name
SELECT o.status, sum(i.price) FROM orders o JOIN items i ON i.order_id = o.id GROUP BY o.status

-- join_elimination unused_outer_join
SELECT o.total FROM orders o LEFT JOIN users u ON u.id = o.user_id
SELECT u.name FROM users u LEFT JOIN orders o ON u.id = o.user_id

-- join_elimination unique_semi_join passes.rewrites=postgres
SELECT total FROM orders o WHERE user_id IN (SELECT id FROM users WHERE city = 'Oslo')
SELECT name FROM users u WHERE id IN (SELECT user_id FROM orders WHERE qty = 5)

-- join_elimination foreign_key_join
SELECT o.total FROM orders o JOIN users u ON u.id = o.user_id
SELECT o.total FROM orders o JOIN users u ON u.id = o.user_id WHERE u.city = 'Oslo'

-- unused_columns unread_columns
SELECT name FROM (SELECT * FROM users) u
SELECT * FROM items

-- unused_columns uncomputed_columns
SELECT status FROM (SELECT status, sum(total) AS total, count(*) AS n FROM orders GROUP BY status) o WHERE n > 13
SELECT name FROM (SELECT name, city FROM users UNION SELECT status, status FROM orders) both_tables

-- duplicate_groups determined_group_key
SELECT o.id, u.name, u.city, count(DISTINCT i.sku) FROM users u, orders o, items i WHERE u.id = o.user_id AND i.order_id = o.id GROUP BY o.id, u.name, u.city
SELECT email, age, count(*) FROM users GROUP BY email, age

-- duplicate_groups already_distinct
SELECT DISTINCT o.id, u.name FROM orders o JOIN users u ON u.id = o.user_id
SELECT DISTINCT email FROM users

-- common_subexpressions shared_expression
SELECT total * qty + 1, total * qty + 2 FROM orders
SELECT CASE WHEN qty > 0 THEN 60 / qty END, CASE WHEN qty > 1 THEN 60 / qty END FROM orders

-- column_lifetime drop_after_join
SELECT u.name, o.total FROM users u JOIN orders o ON u.id = o.user_id
SELECT u.id, u.name, o.user_id FROM users u JOIN orders o ON u.id = o.user_id

-- column_lifetime drop_before_sort
SELECT id, rank() OVER (ORDER BY total) FROM orders WHERE status = 'paid'
SELECT id, status, rank() OVER (ORDER BY total) FROM orders WHERE status = 'paid'

-- build_side_probe_side smaller_side_builds
SELECT u.name, o.total FROM users u LEFT JOIN orders o ON u.id = o.user_id
SELECT u.name, o.total FROM orders o LEFT JOIN users u ON u.id = o.user_id

-- common_subplan shared_subplan
SELECT status, count(*) FROM orders WHERE qty > 1 GROUP BY status UNION ALL SELECT status, count(*) FROM orders WHERE qty > 1 GROUP BY status
SELECT status, count(*) FROM orders WHERE qty > 1 GROUP BY status UNION ALL SELECT status, count(*) FROM orders WHERE qty > 2 GROUP BY status

-- limit_pushdown limit_below_projection
SELECT upper(name) FROM users LIMIT 3
SELECT upper(name) FROM users LIMIT 10000

-- top_n sort_and_limit
SELECT id, total FROM orders ORDER BY placed DESC LIMIT 5 OFFSET 2
SELECT id, total FROM orders ORDER BY placed DESC LIMIT 6000

-- statistics_propagation decided_by_bounds
SELECT name FROM users WHERE age < 100
SELECT name FROM users WHERE age < 40

-- statistics_propagation decided_by_not_null
SELECT id FROM users WHERE name IS NOT NULL
SELECT o.id FROM orders o LEFT JOIN users u ON u.id = o.user_id WHERE u.name IS NULL OR o.qty = 5

-- statistics_propagation join_key_range
SELECT o.status, i.sku FROM orders o JOIN items i ON i.order_id = o.id
SELECT o.status, i.sku FROM orders o LEFT JOIN items i ON i.order_id = o.id

-- top_n_window_elimination grouped_top_n
SELECT id FROM (SELECT id, row_number() OVER (PARTITION BY user_id ORDER BY placed DESC) AS n FROM orders) o WHERE n <= 2
SELECT id FROM (SELECT id, rank() OVER (PARTITION BY user_id ORDER BY qty DESC) AS n FROM orders) o WHERE n <= 2

-- common_aggregate identical_aggregates
SELECT sum(qty), avg(qty), count(qty) FROM orders
SELECT sum(qty), sum(qty) FILTER (WHERE status = 'paid') FROM orders

-- reorder_filter cheap_conditions_first
SELECT id FROM users WHERE email LIKE '%r1_@%' AND age > 30
SELECT id FROM orders WHERE CAST(qty AS TEXT) NOT LIKE '0%' AND 10 / qty > 2

-- index_selection index_scan cost.model=hash
SELECT status FROM orders WHERE id = 42
SELECT status FROM orders WHERE id > 3

-- index_selection index_join cost.model=hash
SELECT o.status FROM items i JOIN orders o ON o.id = i.order_id WHERE i.sku = 3 AND i.price = 44
SELECT o.status, i.price FROM items i JOIN orders o ON o.qty = i.sku

-- join_filter_pushdown bloom_join transfer.mode=bloom-join
SELECT u.name, o.total FROM users u JOIN orders o ON u.id = o.user_id WHERE u.city = 'Oslo'
SELECT u.name, o.total FROM (SELECT * FROM users WHERE city = 'Oslo') u FULL JOIN orders o ON u.id = o.user_id

-- join_filter_pushdown schedule transfer.mode=largest-root
SELECT u.name, i.sku FROM users u, orders o, items i WHERE u.id = o.user_id AND o.id = i.order_id AND u.city = 'Oslo'
SELECT u.name, o.total FROM users u JOIN orders o ON u.age < o.qty * 10

-- join_filter_pushdown forward_pass transfer.mode=largest-root
SELECT u.name, i.sku FROM users u, orders o, items i WHERE u.id = o.user_id AND o.id = i.order_id AND u.city = 'Oslo'
SELECT u.name, o.total FROM orders o LEFT JOIN users u ON u.id = o.user_id AND u.city = 'Oslo'

-- join_filter_pushdown backward_pass transfer.mode=largest-root
SELECT u.name, i.sku FROM users u, orders o, items i WHERE u.id = o.user_id AND o.id = i.order_id AND i.sku = 3
SELECT u.name, o.total FROM users u LEFT JOIN orders o ON u.id = o.user_id AND o.qty = 5

-- index_selection access_path cost.model=page-io
SELECT url FROM visits WHERE id = 3
SELECT url FROM visits WHERE id <> 3

-- index_selection join_method cost.model=page-io
SELECT u.name, o.total FROM users u JOIN orders o ON u.id = o.user_id
SELECT name FROM users WHERE age > 30

-- index_selection sort_avoided cost.model=page-io cost.bufferPages=3
SELECT * FROM visits ORDER BY id
SELECT * FROM visits ORDER BY url
