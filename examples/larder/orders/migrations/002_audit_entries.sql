CREATE TABLE audit_entries (
  order_id uuid NOT NULL,
  status text NOT NULL,
  at timestamptz NOT NULL DEFAULT now()
);
