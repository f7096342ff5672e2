const { INVENTORY_URL } = process.env;

export async function isInStock(sku: string): Promise<boolean> {
  const response = await fetch(new URL(`/api/stock/${sku}`, INVENTORY_URL), { next: { revalidate: 30 } });
  const { available } = await response.json();
  return available > 0;
}
