/** A small repository in two languages, with one case of each thing that answers must get right. */
export const SHOP = {
  'README.md': '# Shop\n\nSells things at a fair price.\n',
  'web/money.ts': `/** Formats cents for people. It never rounds. */
export function formatPrice(cents: number): string {
  return String(cents / 100);
}

export const showPrice = formatPrice;

export function parsePrice(text: string): number {
  return Number(text) * 100;
}

export const TAX_RATE = 20;
`,
  'web/index.ts': `export * from './money';
`,
  'web/cart.ts': `import {
  TAX_RATE,
  formatPrice,
  showPrice,
} from './index';
import { useState } from 'react';
import { gone } from './missing';

export function total(cents: number): string {
  return formatPrice(cents + TAX_RATE);
}

export function labels(prices: number[]): string[] {
  return prices.map(formatPrice);
}

export function badge(): string {
  return showPrice(1);
}

export function guess(thing: any): string {
  return thing.formatPrice(2);
}
`,
  'web/page.ts': `import { total } from './cart';

export function render(): string {
  return total(5);
}
`,
  'web/page.test.ts': `import { render } from './page';

test('renders the total. Really', () => {
  render();
});
`,
  'web/Price.astro': '<template>{{ parsePrice(text) }}</template>\n',
  'api/__init__.py': 'from .stores import Store\n',
  'api/stores.py': `"""Where orders are kept."""
import os


class Store:
    """Keeps orders."""

    def __init__(self, name):
        self.name = name

    def save(self, order):
        return os.fspath(order)


class DiskStore(Store):
    def save(self, order):
        return super().save(order)


class CachedStore(DiskStore):
    def __init__(self):
        super().__init__("cache")

    def save(self, order):
        return super().save(order)
`,
  'api/orders.py': `from api.stores import CachedStore, DiskStore, Store


def place(store: Store, order):
    return store.save(order)


def open_disk():
    return DiskStore("disk")


def open_cache():
    return CachedStore()


def render():
    return place(open_disk(), 1)
`,
  'tests/test_orders.py': `from api.orders import place


def test_place():
    place(None, 1)
`,
  'tools/main.swift': 'import Foundation\n\nfunc Reconcile() {}\n',
};
