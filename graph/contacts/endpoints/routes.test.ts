import { describe, expect, it } from 'vitest';
import { linkFiles, type Files } from '../../../languages/testing/link.ts';
import { composed } from './testing/composed.ts';

/** Every route that is served, with its handler, and then every unmounted one. */
async function routes(files: Files) {
  const { contacts, learnt } = await composed(files);
  return [
    ...contacts
      .filter(({ role }) => role === 'provides')
      .map(({ name, handler }) => `${name} ${handler?.split('::')[1] ?? '-'}`)
      .sort(),
    ...learnt.unmounted.map(({ name }) => `unmounted ${name}`),
  ];
}

async function calls(files: Files) {
  const { edges } = await linkFiles(files);
  return edges
    .filter(({ type, to }) => type === 'CONSUMES' && to.startsWith('/Endpoint/'))
    .map(({ to }) => to.slice('/Endpoint/'.length));
}

describe('routes', () => {
  it('Spring', async () => {
    const imports =
      'import org.springframework.web.bind.annotation.*; import org.springframework.boot.autoconfigure.*;';
    const controller = (name) => `${imports} @RestController class ${name} { @GetMapping("${name}") void get() {} }`;
    const files = {
      'a/pom.xml': '<project/>',
      'a/src/main/java/A.java': `${controller('A')} @SpringBootApplication class App {}`,
      'a/src/main/resources/application.properties': 'server.servlet.context-path=${PREFIX:/shop}',
      'a/src/main/resources/application-dev.properties': 'server.servlet.context-path=/dev',
      'b/pom.xml': '<project/>',
      'b/src/main/java/com/example/test/B.java': `${controller('B')} @SpringBootApplication class Other {}`,
      'lib/pom.xml': '<project/>',
      'lib/src/main/java/C.java': controller('C'),
    };
    expect(await routes(files)).toEqual(['GET /B B.get', 'GET /shop/A A.get', 'unmounted GET /C']);
  });

  it('Express', async () => {
    const files = {
      'app.ts': `
        import express from 'express';
        import { users, orphans } from './users';
        import { makeRouter } from './make';
        const app = express();
        const [a, b] = [makeRouter(), makeRouter()];
        a.get('/a', list); b.get('/b', list);
        for (const { path, router } of [{ path: '/one', router: a }, { path: '/two', router: b }]) app.use(path, router);
        app.use(['/v1', '/v2'], auth, users);
        app.get('port');
        require('./old')(app);
        new Map().get('/no', list);
        function list() {}`,
      'make.ts': `import { Router } from 'express'; export function makeRouter(): Router { const r = Router(); r.get('/ping', () => {}); return r }`,
      'users.ts': `
        import { Router } from 'express';
        export const users: Router = Router(), orphans = Router();
        users.route('/users/:id?').get(guard(show)).delete(show);
        orphans.post('/lost', show);
        function show() {}
        export function warm(cache) { cache.get('/key', show) }`,
      'old.js': `module.exports = function (server) { server.all('/old/*', function (req, res) {}) }`,
      'app.test.ts': `import express from 'express'; import { orphans } from './users'; express().use('/t', orphans);`,
    };
    expect(await routes(files)).toEqual([
      '* /old/{*} default.ALL /old/*',
      ...['DELETE /v1/users', 'DELETE /v1/users/{id}', 'DELETE /v2/users', 'DELETE /v2/users/{id}'].map(
        (each) => `${each} show`,
      ),
      'GET /one/a list',
      'GET /one/ping makeRouter.GET /ping',
      'GET /two/b list',
      'GET /two/ping makeRouter.GET /ping',
      ...['GET /v1/users', 'GET /v1/users/{id}', 'GET /v2/users', 'GET /v2/users/{id}'].map((each) => `${each} show`),
      'unmounted POST /lost',
    ]);
  });

  it('Express, with routers that a base class makes and a table that is walked by a callback', async () => {
    const files = {
      'app.js': `
        const express = require('express');
        class Base { constructor() { this.router = express.Router() } }
        class Cats extends Base { setUp() { this.router.get('/cats', this.list) } list() {} }
        class Dogs extends Base { setUp() { this.router.get('/dogs', this.list.bind(this)) } list() {} }
        const app = express();
        [{ at: '/c', to: new Cats().router }, { at: '/d', to: new Dogs().router }].forEach((each) => app.use(each.at, each.to));`,
    };
    expect(await routes(files)).toEqual(['GET /c/cats Cats.list', 'GET /d/dogs Dogs.list']);
  });

  it('Fastify', async () => {
    const files = {
      'src/app.ts': `
        import Fastify from 'fastify';
        import autoload from '@fastify/autoload';
        import { join } from 'node:path';
        import { items } from './items';
        import shared from './shared';
        const app = Fastify();
        app.register(async (api) => { api.register(items, { prefix: '/items' }) }, { prefix: '/api' });
        app.register(shared, { prefix: '/ignored' });
        app.register(autoload, { dir: join(__dirname, 'routes') });`,
      'src/items.ts': `
        import type { FastifyPluginAsync } from 'fastify';
        export const items: FastifyPluginAsync = async (app) => { app.route({ method: ['GET', 'PUT'], url: '/:id', handler: one }) };
        function one() {}`,
      'src/shared.ts': `import fp from 'fastify-plugin'; export default fp(async (app) => { app.get('/health', { handler: ok }) }); function ok() {}`,
      'src/routes/admin/index.js': `export default async function (fastify) { fastify.post('/reset', {}, async () => {}) }`,
    };
    expect(await routes(files)).toEqual([
      'GET /api/items/{id} one',
      'GET /health ok',
      'POST /admin/reset default.POST /reset',
      'PUT /api/items/{id} one',
    ]);
  });

  it('NestJS', async () => {
    const files = {
      'main.ts': `
        import { NestFactory, RouterModule } from '@nestjs/core';
        import { Module, forwardRef } from '@nestjs/common';
        import { Cats, Health } from './controllers';
        @Module({ controllers: [Cats], imports: [forwardRef(() => App)] }) class CatsModule {}
        @Module({ controllers: [Health], imports: [forwardRef(() => CatsModule), RouterModule.register([{ path: 'zoo', module: CatsModule }])] }) class App {}
        const app = await NestFactory.create(App);
        app.setGlobalPrefix('api', { exclude: ['health'] });
        app.enableVersioning();`,
      'controllers.ts': `
        import { Controller, Get, Post, Version } from '@nestjs/common';
        @Controller({ path: 'cats', version: '1' }) export class Cats { @Get(':id') one() {} @Version('2') @Post() add() {} }
        @Controller() export class Health { @Get('health') check() {} }
        @Controller('lost') export class Lost { @Get() list() {} }`,
    };
    expect(await routes(files)).toEqual([
      'GET /api/v1/zoo/cats/{id} Cats.one',
      'GET /health Health.check',
      'POST /api/v2/zoo/cats Cats.add',
      'unmounted GET /lost',
    ]);
  });

  it('Next.js', async () => {
    const files = {
      'web/next.config.js': `module.exports = { basePath: '/shop' }`,
      'web/src/app/(site)/api/posts/[id]/route.ts':
        'export async function GET() {} const h = () => {}; export { h as DELETE }',
      'web/src/app/_private/route.ts': 'export function GET() {}',
      'web/pages/api/files/[[...rest]].ts': 'export default function files() {}',
      'web/pages/about.tsx': 'export default function About() {}',
    };
    expect(await routes(files)).toEqual([
      '* /shop/api/files files',
      '* /shop/api/files/{*rest} files',
      'DELETE /shop/api/posts/{id} h',
      'GET /shop/api/posts/{id} GET',
    ]);
  });

  it('FastAPI', async () => {
    const files = {
      'main.py':
        'from fastapi import FastAPI\nimport items\ndef make():\n  app = FastAPI()\n  sub = FastAPI()\n  sub.include_router(items.router, prefix="/v1")\n  app.mount("/sub", sub)\n  return app',
      'items.py':
        'from fastapi import APIRouter\nfrom unittest import mock\nrouter = APIRouter(prefix="/items")\n@router.get("/{rest:path}")\n@mock.patch("/no")\ndef read(): pass\nrouter.add_api_route("", read, methods=["POST"])',
    };
    expect(await routes(files)).toEqual(['GET /sub/v1/items/{*rest} read', 'POST /sub/v1/items read']);
  });

  it('FastAPI, with classes that extend its router', async () => {
    const files = {
      'main.py': `
from fastapi import APIRouter, FastAPI
class Guarded(APIRouter):
    def __init__(self, tags=None, **kwargs):
        super().__init__(tags=tags, **kwargs)
class Admin(APIRouter):
    def __init__(self, prefix=""):
        super().__init__(prefix="/admin" + prefix)
a, b = Guarded(prefix="/a"), Admin("/b")
@a.get("/x")
@b.put("/y")
def both(): pass
app = FastAPI()
for router in [a, b]:
    app.include_router(router)
`,
    };
    expect(await routes(files)).toEqual(['GET /a/x both', 'PUT /admin/b/y both']);
  });

  it('Flask', async () => {
    const files = {
      'app.py':
        'from flask import Flask\nfrom views import a, b, add\napp = Flask(__name__)\napp.register_blueprint(a)\napp.register_blueprint(b, url_prefix="/new")\nadd(app)',
      'views.py': `
from flask import Blueprint, views
a = Blueprint("a", __name__, url_prefix="/a")
b = Blueprint("b", __name__, url_prefix="/old")
@a.route("/<int:id>", methods=["GET", "PUT"])
def one(id): pass
class Items(views.MethodView):
    def post(self): pass
b.add_url_rule("/items", view_func=Items.as_view("items"))
def add(app):
    @app.route("/late")
    def late(): pass
`,
    };
    expect(await routes(files)).toEqual([
      'GET /a/{id} one',
      'GET /late add.late',
      'POST /new/items Items.post',
      'PUT /a/{id} one',
    ]);
  });

  it('Django', async () => {
    const files = {
      'site/settings.py': 'ROOT_URLCONF = "root"',
      'root.py': `
from django.urls import include, path, re_path
from django.contrib import admin
import views
extra = [re_path(r"^old/(?P<year>[0-9]{4})\\.json/?$", views.old)]
urlpatterns = [path("admin/", admin.site.urls), path("api/", include("api")), path("x/", include(extra))]
urlpatterns += [path("pages/<slug:name>/", views.Page.as_view())]
urlpatterns.append(path("last", views.old))
`,
      'api.py':
        'from rest_framework import routers\nfrom views import Users\nrouter = routers.SimpleRouter()\nrouter.register("users", Users)\nurlpatterns = router.urls',
      'lost.py': 'from django.urls import path\nurlpatterns = [path("lost/", print)]',
      'views.py': `
from django.views.generic import DetailView
from django.views.decorators.http import require_POST
from rest_framework import viewsets
from rest_framework.decorators import action
@require_POST
def old(request): pass
class Page(DetailView):
    def post(self): pass
class Users(viewsets.ReadOnlyModelViewSet):
    lookup_field = "name"
    @action(detail=True, methods=["post"])
    def ban(self): pass
    @action(detail=False, url_path="who-am-i")
    def me(self): pass
`,
    };
    expect(await routes(files)).toEqual([
      '* /admin/{*} -',
      'GET /api/users/ Users',
      'GET /api/users/who-am-i/ Users.me',
      'GET /api/users/{name}/ Users',
      'GET /pages/{name}/ Page',
      'POST /api/users/{name}/ban/ Users.ban',
      'POST /last old',
      'POST /pages/{name}/ Page.post',
      'POST /x/old/{year}.json old',
      'unmounted * /lost/',
    ]);
  });

  it('follow a prefix that changes in another file', async () => {
    const files = {
      'prefix.ts': "export const PREFIX: string = '/a';",
      'app.ts': "import express from 'express'; import { PREFIX } from './prefix'; express().get(`${PREFIX}/x`, h);",
    };
    const edited = { ...files, 'prefix.ts': files['prefix.ts'].replace('/a', '/b') };
    const { edges } = await (await linkFiles(files)).update(edited);
    expect(edges).toEqual((await linkFiles(edited)).edges);
    expect(edges.map(({ to }) => to)).toContain('/Endpoint/GET /b/x on app.ts#express');
  });
});

describe('calls', () => {
  const shared = `
    import axios from 'axios';
    export const api = axios.create({ baseURL: \`\${process.env.ORDERS_URL}/v1/\` });
    export function request(method: string, path: string) { return fetch(\`https://user:pw@orders:8080\${path}\`, { method }) }
    export const get = (path: string) => request('GET', path);
    export class Client { constructor(private base: string) {} send(path: string, init = {}) { const url = this.base + path; return fetch(url, { ...init }) } }`;
  it.each([
    ['fetch(`/a/${id}?x=${y}`, { method: "post" })', ['POST /a/{id}']],
    ['fetch(`/a${query}`, options)', ['? /a']],
    ['fetch(somewhere)', ['GET {?}']],
    ['fetch("data:text/plain,a")', []],
    ['api.delete(`orders/${order.id}`)', ['DELETE {ORDERS_URL}/v1/orders/{id}']],
    ['api({ url: "/a", method: "put" })', ['PUT {ORDERS_URL}/v1/a']],
    ['api.get("https://example.com/a")', ['GET https://example.com/a']],
    ['request("PATCH", "/a")', ['PATCH https://orders:8080/a']],
    ['get(`/a/${id}`)', ['GET https://orders:8080/a/{id}']],
    ['new Client("http://b").send("/a", { method: "POST" })', ['POST http://b/a']],
    ['fetch(`http://${process.env.HOST}:${port}/a`)', ['GET {HOST}/a']],
    ['function f(fetch) { fetch("/a") } new Map().get("/a")', []],
  ])('%s', async (code, expected) => {
    expect(
      await calls({ 'shared.ts': shared, 'main.ts': `import { api, request, get, Client } from './shared'; ${code}` }),
    ).toEqual(expected);
  });

  it.each([
    ['requests.post(url=os.environ["A_URL"] + "/a")', ['POST {A_URL}/a']],
    [
      'def f(id):\n  with httpx.Client(base_url="http://b/v1") as c:\n    c.request("put", f"/a/{id}")',
      ['PUT http://b/v1/a/{id}'],
    ],
    ['def f(c: httpx.Client):\n  c.get("/a")', ['GET {?}/a']],
    [
      'class C:\n  def __init__(self):\n    self.s = requests.Session()\n  def _call(self, method, path, **kw):\n    return self.s.request(method, f"http://b{path}", **kw)\n  def one(self, id):\n    self._call("GET", "/a/%s" % id)',
      ['GET http://b/a/{id}'],
    ],
    ['{}.get("/a")', []],
    ['url = ""\nif x: url = y()\nrequests.get(url)', ['GET {?}']],
  ])('%s', async (code, expected) => {
    expect(await calls({ 'main.py': `import os, httpx, requests\n${code}\n` })).toEqual(expected);
  });
});
