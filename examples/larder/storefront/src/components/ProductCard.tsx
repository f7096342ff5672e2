import { formatPrice } from '@larder/commons';
import type { ReactElement } from 'react';
import { isInStock } from '@/lib/stock';
import { BuyButton } from './BuyButton';

export async function ProductCard({ sku, cents }: { sku: string; cents: number }): Promise<ReactElement> {
  return (
    <article>
      <strong>{formatPrice(cents)}</strong>
      {(await isInStock(sku)) ? <BuyButton sku={sku} /> : <em>Sold out</em>}
    </article>
  );
}
