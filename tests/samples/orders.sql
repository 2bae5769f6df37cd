-- One row for each order.
CREATE TABLE IF NOT EXISTS public.orders (
  id integer REFERENCES customers (id)
);

CREATE VIEW open_orders AS SELECT id FROM orders;

CREATE FUNCTION order_count() RETURNS int AS $$
  SELECT 1;
$$ LANGUAGE sql;
