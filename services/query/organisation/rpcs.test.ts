import { describe, expect, test } from 'vitest';
import { indexedOrganisation, seeing } from './testing/organisation.ts';

const proto = (version, services) => `syntax = "proto3";
package shop.${version};
option go_package = "example.com/protos/shop/${version};shop";
option java_package = "com.example.shop.${version}";
${services.map((name) => `service ${name} { rpc GetItem(M) returns (M); }`).join('\n')}
message M {}`;
const SERVICES = ['Cart', 'Ads', 'Mail', 'Pay', 'Ship', 'Stock'];

const { json, text, consumers } = indexedOrganisation({
  protos: { 'shop/v1/shop.proto': proto('v1', [...SERVICES, 'Idle']), 'shop/v2/shop.proto': proto('v2', ['Cart']) },
  cart: {
    'go.mod': 'module example.com/cart\n',
    'main.go': `package main
import ("context"; pb "example.com/protos/shop/v1")
type server struct { pb.UnimplementedCartServer }
func (s *server) GetItem(ctx context.Context, m *pb.M) (*pb.M, error) { return nil, nil }
func (s *server) Close() {}
type app struct {}; func (a *app) dial() (pb.AdsClient, error) { return nil, nil }
func main() { pb.RegisterCartServer(nil, &server{}) }`,
    'ads.go': `package main
func (a *app) show() { client, _ := a.dial(); client.GetItem(nil, nil) }`,
    'main_test.go': `package main
import ("context"; pb "example.com/protos/shop/v1")
type ads struct { pb.UnimplementedAdsServer }
func (s *ads) GetItem(ctx context.Context, m *pb.M) (*pb.M, error) { return nil, nil }
func try(mock pb.AdsClient) { mock.GetItem(nil, nil) }`,
  },
  ads: {
    'Ads.java': `import com.example.shop.v1.*;
import com.example.shop.v1.AdsGrpc.AdsImplBase;
class Ads extends AdsImplBase {
  CartGrpc.CartBlockingStub cart;
  public void getItem(M m, StreamObserver<M> out) { cart.withDeadlineAfter(1, null).getItem(m); }
  void helper() { com.example.shop.v2.CartGrpc.newFutureStub(null).getItem(null); }
}`,
  },
  mail: {
    'shop.proto': proto('v1', SERVICES),
    'shop_pb2_grpc.py': `class CartStub:
    def __init__(self, channel): self.GetItem = channel.unary_unary('/shop.v1.Cart/GetItem')
class MailServicer:
    def GetItem(self, request, context): pass`,
    'mail.py': `import shop_pb2_grpc
class Mail(shop_pb2_grpc.MailServicer):
    def __init__(self, channel): self.cart = shop_pb2_grpc.CartStub(channel)
    def GetItem(self, request, context): self.cart.GetItem.future(request)`,
  },
  pay: {
    'shop.proto': proto('v1', SERVICES),
    'pay.js': `const grpc = require('@grpc/grpc-js'); const shop = grpc.loadPackageDefinition(load()).shop.v1;
function charge() { new shop.Ship('ship', grpc.credentials.createInsecure()).getItem({}); }
new grpc.Server().addService(shop.Pay.service, { getItem: charge });`,
    'own.ts': `import { MailClient } from './proto-like';\nnew MailClient().getItem();`,
    'proto-like.ts': `export class MailClient { getItem() {} }`,
    'guess.ts': `import { StockClient } from 'some-protos';\nnew StockClient().getItem();`,
  },
  ship: {
    'Cargo.toml': '[package]\nname = "ship"\n',
    'shop.proto': proto('v1', SERVICES),
    'src/main.rs': `use pb::{pay_client::PayClient, ship_server::Ship}; use tonic::Request;
mod pb { tonic::include_proto!("shop.v1"); }
struct Shipper;
impl Ship for Shipper {
  async fn get_item(&self, request: Request<M>) -> Result<M, E> {
    let mut client = PayClient::connect("http://pay").await?;
    client.clone().get_item(request).await
  }
}`,
  },
  stock: {
    'Stock.cs': `using Grpc.Core; using Shop.V1; using static Shop.V1.Stock; using Post = Shop.V1.Mail.MailClient;
class Store(Post mail, System.Net.Http.HttpClient http, Stripe.StripeClient stripe) : StockBase {
  public override async Task<M> GetItem(M m, ServerCallContext context) => await mail.GetItemAsync(m);
  void Other() { http.GetAsync("/"); stripe.Pay(1); }
}`,
  },
  legacy: { 'idle.rb': `Shop::V1::Idle::Stub.new(host).get_item(m)` },
});

describe('RPCs', () => {
  test.each([
    ['shop.v1.Cart/GetItem', 'cart main.go:4', ['ads Ads.java:5 request', 'mail mail.py:4 request']],
    ['shop.v1.Ads/GetItem', 'ads Ads.java:5', ['cart ads.go:2 request']],
    ['shop.v1.Mail/GetItem', 'mail mail.py:4', ['stock Stock.cs:3 request']],
    ['shop.v1.Pay/GetItem', 'pay pay.js:2', ['ship src/main.rs:7 request']],
    ['/shop.v1.Ship/GetItem', 'ship src/main.rs:5', ['pay pay.js:2 request']],
    ['Stock/GetItem', 'stock Stock.cs:3', ['pay guess.ts:2 request']],
    ['shop.v2.Cart/GetItem', 'protos shop/v2/shop.proto:5', ['ads Ads.java:6 request']],
  ])('%s has its server and its callers', async (target, server, callers) => {
    const { subjects } = await json('find_consumers', { target });
    expect(subjects.map(({ repository, path, line }) => `${repository} ${path}:${line}`)).toEqual([server]);
    expect(await consumers(target)).toEqual(callers);
  });

  test('any copy of a declaration leads to the server and the callers', async () => {
    for (const [repo, path] of [
      ['protos', 'shop/v1/shop.proto'],
      ['pay', 'shop.proto'],
    ]) {
      const target = `${path}::Ads.GetItem`;
      expect(await consumers(target, { repo })).toEqual(['ads Ads.java:5 implementation', 'cart ads.go:2 request']);
      const { crossings } = await json('get_impact', { repo, target, budget: 100_000 });
      const first = crossings.filter(({ hop }) => hop === 1);
      expect(first.map(({ to }) => `${to.repository} ${to.verb}`)).toEqual(['ads serves', 'cart calls']);
    }
  });

  test('the impact of a handler reaches its callers', async () => {
    const { crossings } = await json('get_impact', { repo: 'ship', target: 'Shipper.get_item' });
    expect(crossings[0]).toMatchObject({ name: 'shop.v1.Ship/GetItem', certain: true, to: { id: 'pay.js::charge' } });
  });

  test('the surface lists what is served, declared and called', async () => {
    const { entries } = await json('get_api_surface', { repo: 'mail' });
    expect(entries.map(({ part, name }) => `${part} ${name.slice(8, -8)}`)).toEqual([
      'rpcs Mail',
      ...['Ads', 'Cart', 'Pay', 'Ship', 'Stock'].map((name) => `declared_rpcs ${name}`),
      'rpc_calls Cart',
    ]);
    expect(await text('get_api_surface', { repo: 'cart' })).toContain(
      'RPCs:\nCart/GetItem main.go:4 -> server.GetItem',
    );
  });

  test('a client that only looks generated is none', async () => {
    expect((await json('get_api_surface', { repo: 'stock', only: 'rpc_calls' })).entries).toEqual([]);
  });

  test('without a declaration in sight, names alone make a heuristic match', async () => {
    const session = seeing({ cart: 'code', ads: 'code' });
    expect(await consumers('Ads/GetItem', {}, session)).toEqual(['cart ads.go:2 request?']);
  });

  test('a caller in a language that is not searched is named', async () => {
    expect(await text('find_consumers', { target: 'shop.v1.Idle/GetItem' })).toContain('use it (1): legacy//idle.rb');
  });
});
