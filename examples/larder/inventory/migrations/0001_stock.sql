CREATE TABLE stock_levels (
  sku text PRIMARY KEY,
  on_hand integer NOT NULL CHECK (on_hand >= 0)
);

CREATE TABLE reservations (
  order_id uuid NOT NULL,
  sku text NOT NULL REFERENCES stock_levels (sku),
  quantity integer NOT NULL,
  expires_at timestamptz NOT NULL
);
