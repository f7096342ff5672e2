'use client';

import type { ReactElement } from 'react';

export function BuyButton({ sku }: { sku: string }): ReactElement {
  async function buy(): Promise<void> {
    const body = JSON.stringify({ lines: [{ sku, quantity: 1 }] });
    const response = await fetch('/api/checkout', { method: 'POST', body });
    location.assign((await response.json()).next);
  }
  return <button onClick={buy}>Buy now</button>;
}
