import { expect, test } from 'vitest';
import { linkFiles } from '../../../testing/link.ts';

async function keys(type, files) {
  const edges = (await linkFiles(files)).edgesOfType(type).filter((edge) => / -> \/(?:Endpoint|Config)/.test(edge));
  return edges.map((edge) => edge.replace(/^\w+\.java::/, '').replace(/ on .*/, ''));
}

test("routes join their class's mapping, also from constants and interfaces", async () => {
  const provided = await keys('PROVIDES', {
    'Paths.java': 'class Paths { static final String API = "/api"; static final String USERS = API + "/users"; }',
    'Api.java': `import org.springframework.web.bind.annotation.DeleteMapping;
      interface Api { @DeleteMapping("/{id}") void remove(long id); }`,
    'Users.java': `import org.springframework.web.bind.annotation.*;
      @RestController @RequestMapping(Paths.USERS) class Users implements Api {
        @GetMapping void list() {}
        @GetMapping({"/{id:\\\\d+}", "me/**"}) void one() {}
        @RequestMapping(path = "/x", method = {RequestMethod.PUT, RequestMethod.POST}) void save() {}
        public void remove(long id) {}
      }`,
    'Other.java':
      'import other.*; import other.RestController; @RestController class Other { @GetMapping void no() {} }',
    'application.yml': 'server:\n  servlet:\n    context-path: /shop\n',
  });
  expect(provided).toEqual([
    'Users -> /Endpoint/DELETE /api/users/{id}',
    'Users.list -> /Endpoint/GET /api/users',
    'Users.one -> /Endpoint/GET /api/users/me/{*}',
    'Users.one -> /Endpoint/GET /api/users/{id}',
    'Users.save -> /Endpoint/POST /api/users/x',
    'Users.save -> /Endpoint/PUT /api/users/x',
    'application.yml -> /ConfigKey/server.servlet.context-path',
    'application.yml -> /Endpoint/prefix /shop',
  ]);
});

test('clients give their method, base and path', async () => {
  const consumed = await keys('CONSUMES', {
    'C.java': `import java.net.URI; import java.net.http.HttpRequest; import java.util.Map;
      import org.springframework.beans.factory.annotation.Value;
      import org.springframework.http.HttpMethod;
      import org.springframework.web.client.*;
      import org.springframework.web.reactive.function.client.WebClient;
      class C {
        private final RestTemplate template; private final RestClient rest; WebClient web; private final String base;
        C(RestClient.Builder builder, @Value("\${users.url}") String base) {
          this.base = base;
          rest = builder.baseUrl("http://orders/v1").build();
        }
        void a(long id) { template.getForObject(base + "/users/" + id, String.class); }
        void b(long id) { template.exchange(String.format("http://users/u/%d", id), HttpMethod.PUT, null, null); }
        void c() { rest.post().uri("/orders/{id}", 1).retrieve(); }
        void d() { web.get().uri(b -> b.path("/pets").build()); }
        void e() { HttpRequest.newBuilder().uri(URI.create(System.getenv("PAY_URL") + "/pay")).DELETE().build(); }
        void f() { send("http://mail/send"); }
        void send(String url) { template.postForObject(url, null, String.class); }
        void none(Map<String, String> map) { map.put("/users", "x"); }
      }`,
    'F.java': `import org.springframework.cloud.openfeign.FeignClient;
      import org.springframework.web.bind.annotation.PostMapping;
      @FeignClient(name = "stock", path = "/v2") interface F { @PostMapping("/items/{id}") void add(); }`,
  });
  expect(consumed).toEqual([
    'C.C -> /ConfigKey/users.url',
    'C.a -> /Endpoint/GET {users.url}/users/{id}',
    'C.b -> /Endpoint/PUT http://users/u/{id}',
    'C.c -> /Endpoint/POST http://orders/v1/orders/{id}',
    'C.d -> /Endpoint/GET {?}/pets',
    'C.e -> /ConfigKey/PAY_URL',
    'C.e -> /Endpoint/DELETE {PAY_URL}/pay',
    'C.f -> /Endpoint/POST http://mail/send',
    'F.add -> /Endpoint/POST http://stock/v2/items/{id}',
  ]);
});
