import { expect, test } from 'vitest';
import { linkFiles } from '../../../testing/link.ts';

async function keysIn(files) {
  const { edges } = await linkFiles(files);
  return edges
    .flatMap(({ to }) => /^\/(?:Endpoint|ConfigKey)\/(?!app )(.*)/.exec(to)?.[1].replaceAll('%3A', ':') ?? [])
    .sort();
}

test('controllers, with tokens, inherited actions and absolute templates', async () => {
  const keys = await keysIn({
    'Base.cs':
      '[Route("api/[controller]")] public abstract class Base : ControllerBase { [HttpGet("{id:int}")] public void One(int id) {} }',
    'Users.cs': `public class UsersController : Base { const string Part = "find";
      [HttpPost] public void Add() {}
      [HttpGet("[action]/{page?}")] public void ListAsync() {}
      [HttpPut, Route("~/" + Part + "/{**rest}")] public void Find() {} }
      public class HomeController : Controller { [HttpGet] public void Index() {} }`,
  });
  expect(keys.map((key) => key.split(' on ')[0])).toEqual([
    'GET /api/Users/List',
    'GET /api/Users/List/{page}',
    'GET /api/Users/{id}',
    'POST /api/Users',
    'PUT /find/{*rest}',
  ]);
});

test('minimal APIs, with groups that are passed on', async () => {
  expect(
    await keysIn({
      'P.cs': `var app = WebApplication.CreateBuilder(args).Build();
        app.MapGet("ping", () => 1);
        app.MapGroup("/v1").WithTags("x").MapOrders();`,
      'O.cs': `static class O { public static void MapOrders(this IEndpointRouteBuilder app) {
        var api = app.MapGroup("orders"); api.MapDelete("/{id:guid}", Remove); } static void Remove() {} }`,
    }),
  ).toEqual([
    'DELETE /{id} on O.cs::O.MapOrders#MapGroup',
    'GET /ping on P.cs#Build',
    'mount  on P.cs#MapGroup <- O.cs::O.MapOrders#-1',
    'mount /orders on O.cs::O.MapOrders#-1 <- O.cs::O.MapOrders#MapGroup',
    'mount /v1 on P.cs#Build <- P.cs#MapGroup',
  ]);
});

test('HttpClient, with its base and the environment', async () => {
  expect(
    await keysIn({
      'C.cs': `class C(HttpClient injected) { readonly string root = "api/items/";
        async Task M(int id) {
          await injected.GetFromJsonAsync<C>($"{root}{id}?full=1");
          var own = new HttpClient { BaseAddress = new Uri(Environment.GetEnvironmentVariable("USERS_URL")) };
          await own.PostAsJsonAsync("/users", 1);
          await own.SendAsync(new HttpRequestMessage(HttpMethod.Put, "http://billing/pay"));
        } }`,
    }),
  ).toEqual(['GET {?}/api/items/{id}', 'POST {USERS_URL}/users', 'PUT http://billing/pay', 'USERS_URL']);
});
