import { expect, test } from 'vitest';
import { indexedRepository } from './testing/indexed-repository.ts';

const service = (folder, body) => ({
  [`${folder}/go.mod`]: `module example.com/${folder}\n`,
  [`${folder}/main.go`]: `package main
import ("net/http"; "github.com/gin-gonic/gin"; "github.com/go-chi/chi/v5"; "github.com/rs/cors")
func ping() {}
func logged(next http.Handler) http.Handler { return http.HandlerFunc(func() { next.ServeHTTP() }) }
${body}`,
});

const repository = indexedRepository({
  ...service(
    'fields',
    `type Server struct { router *chi.Mux; engine *gin.Engine; admin *gin.RouterGroup }
func New() *Server {
  s := &Server{router: chi.NewRouter(), engine: gin.New()}
  s.admin = s.engine.Group("/admin")
  return s
}
func (s *Server) routes() {
  s.router.Route("/carts", func(r chi.Router) { r.Get("/{id}", ping) })
  s.admin.GET("/users", ping)
}
func (s *Server) ServeHTTP() { s.router.ServeHTTP() }
func main() { http.ListenAndServe(":80", New()) }`,
  ),
  ...service(
    'wrapped',
    `func api() http.Handler { mux := http.NewServeMux(); mux.HandleFunc("GET /orders", ping); return logged(mux) }
func start(handler http.Handler) { server := &http.Server{}; server.Handler = handler }
func main() {
  var inner http.Handler = api()
  inner = cors.Default().Handler(inner)
  root, plain := http.NewServeMux(), http.NewServeMux(); plain.HandleFunc("/up", ping); root.Handle("/", plain)
  root.Handle("/v2/", logged(http.StripPrefix("/v2", inner)))
  root.Handle(base+"/", http.StripPrefix(base, logged(plain))); root.Handle("GET /static/", http.StripPrefix("/static", http.FileServer(nil)))
  start(logged(root))
}`,
  ),
  ...service(
    'untraced',
    `func parts() []http.Handler { r := chi.NewRouter(); r.Get("/lost", ping); return []http.Handler{r} }
func main() { root := chi.NewRouter(); root.Mount("/below", parts()[0]); http.ListenAndServe(":80", logged(root)) }`,
  ),
  'go.mod': 'module example.com/web\n',
  'writer.go': `package web
import "net/http"
type Writer interface {
  http.ResponseWriter
  Status() int
}
type recorder struct{ http.ResponseWriter }
func report(w Writer) { w.Status() }
func (r *recorder) reset() {}`,
  'status.go': 'package web\nfunc (r *recorder) Status() int { return 0 }',
  'other/other.go':
    'package other\nimport "example.com/web"\ntype Writer struct{}\nfunc (Writer) Wrap(w web.Writer) {}',
  'vendor/modules.txt': '',
  'vendor/example.com/lib/lib.go': 'package lib',
  'shop/vendor/vendor.go': 'package vendor',
});

test('routes are whole through fields and middleware, and unmounted where a prefix may be missing', async () => {
  expect(await repository.text('get_api_surface', {})).toMatchInlineSnapshot(`
    "6 routes, 1 unmounted route

    Routes of fields (chi, gin):
    GET /admin/users fields/main.go:13 -> fields/main.go:3 ping
    GET /carts/{id} fields/main.go:12 -> fields/main.go:3 ping

    Routes of untraced (chi):
    * /below/{*} untraced/main.go:6

    Routes of wrapped (net/http):
    GET /static/{*} wrapped/main.go:12
    * /up wrapped/main.go:10 -> wrapped/main.go:3 ping
    GET /v2/orders wrapped/main.go:5 -> wrapped/main.go:3 ping

    On a router that no application is seen to mount (paths lack its prefix):
    GET /lost untraced/main.go:5 -> untraced/main.go:3 ping"
  `);
});

test("an interface that embeds a library's has possible implementers, and no certain ones", async () => {
  expect(await repository.text('find_references', { target: 'writer.go::Writer' })).toMatchInlineSnapshot(`
    "writer.go:3-6 Interface Writer: 2 references, 1 unresolved site of the same name (heuristic)

    References:
    other/other.go:4 Writer.Wrap [exact] | func (Writer) Wrap(w web.Writer) {}
    writer.go:8 report [exact] | func report(w Writer) { w.Status() }

    Heuristic (unresolved; the name matches, but it may mean something else):
    writer.go:7 recorder | type recorder struct{ http.ResponseWriter }"
  `);
  expect(await repository.text('who_calls', { function: 'recorder.Status' })).toMatchInlineSnapshot(`
    "status.go:2 Method recorder.Status: no resolved calls found, 1 unresolved site of the same name (heuristic)

    Heuristic (unresolved; the name matches, but it may mean something else):
    writer.go:8 report | func report(w Writer) { w.Status() }"
  `);
});

test('a type has its methods, wherever they are written', async () => {
  expect(await repository.text('get_related', { target: 'recorder' })).toMatchInlineSnapshot(`
    "writer.go:7 Class recorder: 0 outgoing, 1 incoming, 2 members

    Members:
    writer.go:9 Method recorder.reset
    status.go:2 Method recorder.Status

    Incoming:
    writer.go:9 recorder.reset references it [exact]"
  `);
  expect(await repository.text('get_file_summary', { path: 'writer.go' })).toMatchInlineSnapshot(`
    "writer.go: go, 9 lines, 5 symbols, 1 import, imported by 1 file, used by 1 file without an import
    Defines Writer.

    Symbols:
    3-6 type Writer interface
      5 Status() int
    7 type recorder struct{ http.ResponseWriter }
      9 func (r *recorder) reset()
    8 func report(w Writer)

    Imports:
    2 net/http (outside)"
  `);
});

test('the importers of a file come with its users in the same package', async () => {
  expect(await repository.text('who_imports', { path: 'writer.go' })).toContain('without an import (1): status.go');
});

test('only a vendor folder that the toolchain wrote is left out', async () => {
  const tree = await repository.text('get_file_summary', { path: '.' });
  expect(tree).toContain('vendor.go');
  expect(tree).not.toContain('lib.go');
});
