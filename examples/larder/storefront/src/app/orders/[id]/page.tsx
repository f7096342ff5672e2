import { formatMoney } from '@larder/commons';
import type { ReactElement } from 'react';
import { getOrder } from '@/lib/orders';

export default async function OrderPage({ params }: { params: Promise<{ id: string }> }): Promise<ReactElement> {
  const order = await getOrder((await params).id);
  return (
    <p>
      Your order of {formatMoney(order.total)} is {order.status}.
    </p>
  );
}
