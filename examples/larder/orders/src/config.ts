function required(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set`);
  return value;
}

export const config = {
  port: Number(process.env.PORT ?? 3000),
  databaseUrl: required('DATABASE_URL'),
  natsUrl: required('NATS_URL'),
  paymentsUrl: required('PAYMENTS_URL'),
  warehouseApi: required('WAREHOUSE_API'),
  vatRate: Number(process.env.VAT_RATE ?? '0.07'),
};
