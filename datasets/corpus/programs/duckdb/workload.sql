CREATE OR REPLACE TABLE customer(id INT PRIMARY KEY, name VARCHAR, region VARCHAR, details JSON);
INSERT INTO customer SELECT i, printf('Customer %05d', i * 7919 % 10007), 'r' || (i % 7), json_object('tier', i % 3, 'tags', [i, i + 1]) FROM range(2000) t(i);
CREATE OR REPLACE TABLE sale AS SELECT i id, i * 31 % 2000 customer, DATE '2024-01-01' + (i % 365)::INT sold, (i * 37 % 1000 / 7)::DECIMAL(9, 2) amount FROM range(12000) t(i);
SELECT date_trunc('month', sold) m, region, sum(amount) total, rank() OVER (PARTITION BY m ORDER BY total DESC) FROM sale JOIN customer c ON c.id = customer GROUP BY m, region;
SELECT name, (SELECT max(amount) FROM sale WHERE customer = c.id) FROM customer c WHERE regexp_matches(name, '1.3') OR (details ->> 'tier') = '2' ORDER BY 2 DESC, 1 LIMIT 20;
SELECT region, list_sort(list(DISTINCT id % 11)), median(id), string_agg(upper(name[10:]), ',' ORDER BY id) FROM customer GROUP BY ROLLUP (region);
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 50) SELECT i FROM n EXCEPT SELECT customer FROM sale WHERE amount BETWEEN 10 AND 20;
SELECT count(*) FROM sale a ASOF JOIN (FROM sale LIMIT 500) b ON a.customer = b.customer AND a.sold >= b.sold;
PIVOT (SELECT region, id % 3 tier FROM customer) ON tier USING count(*);
COPY sale TO '{out}/sale.parquet' (COMPRESSION zstd);
COPY customer TO '{out}/customer.csv';
SELECT region, avg(amount), count(DISTINCT sold) FROM '{out}/sale.parquet' s LEFT JOIN '{out}/customer.csv' c ON c.id = customer GROUP BY ALL;
UPDATE sale SET amount = amount * 1.1 WHERE customer IN (SELECT id FROM customer WHERE region LIKE 'r1%');
DELETE FROM customer WHERE id % 4 = 0;
SUMMARIZE sale;
ATTACH '{out}/store.db'; CREATE OR REPLACE TABLE store.copy AS FROM sale JOIN customer USING (id); DETACH store
