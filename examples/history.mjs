/**
 * The commits of each repository, oldest first. The first holds all that no later one brings: a commit `adds` whole
 * files, and `edits` a file from the first text to the second, which is the one in `larder/`.
 */
export const HISTORY = {
  commons: [
    { team: 'platform', daysAgo: 240, subject: 'Share money and event types' },
    { team: 'platform', daysAgo: 130, subject: 'Test the rounding of VAT', adds: ['src/money.test.ts'] },
    {
      team: 'payments',
      daysAgo: 45,
      subject: 'Round VAT half up, as finance does',
      edits: { 'src/money.ts': ['Math.trunc(value)', 'Math.floor(value + 0.5)'] },
    },
    {
      team: 'platform',
      daysAgo: 20,
      subject: 'Deprecate formatPrice',
      edits: {
        'src/money.ts': [
          '/** In euros. */',
          '/** @deprecated Use {@link formatMoney}, which knows about currencies. */',
        ],
        'package.json': ['"3.1.0"', '"3.2.0"'],
      },
    },
  ],
  orders: [
    { team: 'checkout', daysAgo: 220, subject: 'Take orders' },
    { team: 'checkout', daysAgo: 150, subject: 'Describe the API', adds: ['openapi.yaml'] },
    {
      team: 'data',
      daysAgo: 90,
      subject: 'Keep a trail of status changes',
      adds: ['migrations/002_audit_entries.sql'],
      edits: {
        'src/orders/repository.ts': [
          '[id, status]);\n  }',
          "[id, status]);\n    await this.db.query('INSERT INTO audit_entries (order_id, status) VALUES ($1, $2)', [id, status]);\n  }",
        ],
      },
    },
    {
      team: 'payments',
      daysAgo: 30,
      subject: 'Retry a charge that times out',
      adds: ['test/payments.test.ts'],
      edits: {
        'src/clients/payments.ts': [
          "await http.post('/v1/charges', body)",
          "await withRetry(() => http.post('/v1/charges', body))",
        ],
      },
    },
    {
      team: 'checkout',
      daysAgo: 8,
      subject: 'Refund a cancelled order',
      edits: { 'src/orders/service.ts': ['// Support refunds by hand.', 'await refundOrder(id);'] },
    },
  ],
  payments: [
    { team: 'payments', daysAgo: 210, subject: 'Charge and refund cards' },
    { team: 'payments', daysAgo: 70, subject: 'Test declined cards', adds: ['tests/test_ledger.py'] },
    {
      team: 'security',
      daysAgo: 28,
      subject: 'Send an idempotency key with each charge',
      edits: { 'payments/gateway.py': ['headers={}', 'headers={"Idempotency-Key": key}'] },
    },
    {
      team: 'payments',
      daysAgo: 2,
      subject: "Read the gateway's new paid field",
      edits: {
        'payments/ledger.py': ['"captured" if result["status"] == "ok" else', '"captured" if result["paid"] else'],
      },
    },
  ],
  inventory: [
    { team: 'warehouse', daysAgo: 200, subject: 'Track stock and reservations' },
    { team: 'warehouse', daysAgo: 60, subject: 'Release the stock of cancelled orders', adds: ['inventory/worker.py'] },
    {
      team: 'warehouse',
      daysAgo: 12,
      subject: 'Hold stock for half an hour',
      edits: { 'docker-compose.yml': ["'15'", "'30'"] },
    },
  ],
  storefront: [
    { team: 'web', daysAgo: 190, subject: 'Open the shop' },
    { team: 'web', daysAgo: 25, subject: 'Show customers their order', adds: ['src/app/orders/[id]/page.tsx'] },
  ],
  notifications: [
    { team: 'engagement', daysAgo: 120, subject: 'Email receipts and payment problems' },
    { team: 'platform', daysAgo: 40, subject: 'Run on Kubernetes', adds: ['deploy/deployment.yaml'] },
  ],
  reporting: [
    { team: 'data', daysAgo: 100, subject: 'Report revenue and best sellers' },
    { team: 'data', daysAgo: 15, subject: 'Report uptime', adds: ['reports/uptime.py'] },
  ],
};
