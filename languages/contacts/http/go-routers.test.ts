import { expect, test } from 'vitest';
import { linkFiles } from '../../testing/link.ts';

async function keysOf(body) {
  const imports = 'import ("fmt"; "net/http"; "os"; "github.com/gin-gonic/gin"; "github.com/go-chi/chi/v5")';
  const { edges } = await linkFiles({ 'a.go': `package main\n${imports}\nfunc ping() {}\n${body}` });
  return edges
    .filter(({ to }) => /^\/(?:Endpoint|ConfigKey)\//.test(to))
    .map(({ to }) => decodeURIComponent(to).replace(/^\/\w+\/|a\.go::/g, ''));
}

test('a group of gin is mounted on its parent, also when it is passed on', async () => {
  const keys =
    await keysOf(`func main() { r := gin.Default(); v1 := r.Group("/v1"); v1.GET("/items/:id", ping); users(v1.Group("users")) }
func users(g *gin.RouterGroup) { g.POST("/login", ping) }`);
  expect(keys).toEqual(
    expect.arrayContaining([
      'GET /items/{id} on main#Group',
      'POST /login on users#0',
      'mount /v1 on main#Default <- main#Group',
      'mount /users on main#Group <- main#Group~2',
      'mount  on main#Group~2 <- users#0',
    ]),
  );
});

test('chi nests by Route and Mount', async () => {
  const keys = await keysOf(`func main() {
  c := chi.NewRouter()
  c.Route("/articles", func(r chi.Router) { r.With(ping).Method(http.MethodPut, "/{id:[0-9]+}", ping) })
  c.Mount("/admin", admin())
  server := &http.Server{Addr: ":80", Handler: c}
}
func admin() http.Handler { r := chi.NewRouter(); r.Delete("/accounts", ping); return r }`);
  expect(keys).toEqual(
    expect.arrayContaining([
      'PUT /{id} on main#Route#0',
      'mount /articles on main#NewRouter <- main#Route#0',
      'app chi on main#NewRouter',
      'DELETE /accounts on admin#NewRouter',
      'mount /admin on main#NewRouter <- main#admin',
      'mount  on main#admin <- admin#NewRouter',
    ]),
  );
});

test('net/http serves patterns and makes requests', async () => {
  const keys = await keysOf(`func main() {
  api := http.NewServeMux()
  api.HandleFunc("POST /files/{rest...}", ping)
  http.Handle("/api/", http.StripPrefix("/api", api))
  http.ListenAndServe(":80", api)
  http.Get(fmt.Sprintf("%s/items/%d", os.Getenv("SHOP_URL"), id))
  send(http.MethodPost, "/login")
}
func send(method, path string) { http.NewRequestWithContext(nil, method, "https://auth.test"+path, nil) }`);
  expect(keys).toEqual(
    expect.arrayContaining([
      'POST /files/{*rest} on main#NewServeMux',
      'mount /api on main#StripPrefix <- main#NewServeMux',
      'mount  on #DefaultServeMux <- main#StripPrefix',
      expect.stringMatching(/^GET \{SHOP_URL\}\/items\/\{\w*\}$/),
      'POST https://auth.test/login',
      'SHOP_URL',
      'app net/http on main#NewServeMux',
    ]),
  );
});

test('a conversion to a string is what it converts', async () => {
  const keys = await keysOf(`func main() { read(string("SHOP_URL")); fmt.Println(string(body), string(read("a"))) }
func read(name string) string { return os.Getenv(name) }`);
  expect(keys).toEqual(['SHOP_URL']);
});
