import { placeOrder } from '@/lib/orders';

export async function POST(request: Request): Promise<Response> {
  const order = await placeOrder(await request.json());
  return Response.json({ next: `/orders/${order.id}` });
}
