import { describe, expect, test } from 'vitest';
import { keyOfId, qualifiedNameOfId } from '../../../contracts/graph.ts';
import { type Files, linkFiles } from '../../testing/link.ts';

/** Every contact of one type, as `symbol:line +provided` or `symbol:line -consumed`, with its detail. */
async function found(type: string, files: Files) {
  const { edges } = await linkFiles(files);
  return edges
    .filter(({ to }) => keyOfId(to)?.type === type)
    .flatMap((edge) =>
      JSON.parse(edge.detail!).map(({ line, ...detail }) => ({
        ...edge,
        line,
        detail: Object.entries(detail).flatMap(([name, value]) => (name === 'model' ? [] : [value])),
      })),
    )
    .sort(
      (a, b) =>
        a.from.split('::')[0].localeCompare(b.from.split('::')[0]) || a.line - b.line || a.to.localeCompare(b.to),
    )
    .map(({ type, from, to, line, detail }) =>
      [
        `${qualifiedNameOfId(from) ?? from}:${line}`,
        (type === 'PROVIDES' ? '+' : '-') + keyOfId(to)!.name,
        ...detail,
      ].join(' '),
    );
}

describe('topics', () => {
  test('NATS', async () => {
    const files = {
      'a.ts': `import { connect, type NatsConnection } from 'nats';
        import { jetstream } from '@nats-io/jetstream';
        const nc = await connect();
        const SUBJECTS = { made: 'orders.made' };
        export function emit(subject: string) { nc.publish(subject); }
        function place(id: string) { emit(SUBJECTS.made); nc.publish(\`orders.\${id}.seen\`); }
        function ask(other: NatsConnection) { return other.request('stock.check'); }
        function listen() { nc.subscribe('orders.*', { callback: place }); }
        function stream() { jetstream(nc).publish('audit.line'); }
        async function durable() { (await nc.jetstreamManager()).consumers.add('S', { filter_subjects: ['a.>', 'b.c'] }); }
        function decoy(emitter) { emitter.publish('not.nats'); nc.publish(\`\${a}.\${b}\`); }`,
      'b.py': `import nats, os
async def on(msg): pass
async def main():
    nc = await nats.connect()
    await nc.subscribe(os.getenv("SUBJECT", "orders.made"), cb=on)
    await nc.jetstream().pull_subscribe(subject="audit.>")`,
    };
    expect(await found('Topic', files)).toMatchInlineSnapshot(`
      [
        "place:6 +nats:orders.{}.seen",
        "place:6 +nats:orders.made",
        "ask:7 +nats:stock.check true",
        "listen:8 -nats:orders.* a.ts::place",
        "stream:9 +nats:audit.line",
        "durable:10 -nats:a.>",
        "durable:10 -nats:b.c",
        "main:5 -nats:orders.made b.py::on",
        "main:6 -nats:audit.>",
      ]
    `);
  });

  test('Kafka', async () => {
    const files = {
      'a.ts': `import { Kafka } from 'kafkajs';
        const kafka = new Kafka({});
        class Bus { producer = kafka.producer(); send(topic: string) { this.producer.send({ topic }); } }
        function pay(bus: Bus) { bus.send('payments'); }
        function batch() { kafka.producer().sendBatch({ topicMessages: [{ topic: 'a' }] }); }
        function listen() { kafka.consumer({}).subscribe({ topics: ['a', 'b'] }); }`,
      'b.py': String.raw`from kafka import KafkaConsumer, KafkaProducer
from aiokafka import AIOKafkaProducer
from confluent_kafka import Consumer, Producer
KafkaConsumer("one", "two", group_id="g").subscribe(pattern=r"^log\..*")
KafkaProducer().send("three")
AIOKafkaProducer().send_and_wait("four", b"")
Producer({}).produce(topic="five")
Consumer({}).subscribe(["six", "^se.+", "^(a|b)"])`,
    };
    expect(await found('Topic', files)).toMatchInlineSnapshot(`
      [
        "pay:4 +kafka:payments",
        "batch:5 +kafka:a",
        "listen:6 -kafka:a",
        "listen:6 -kafka:b",
        "b.py:4 -kafka:log.*",
        "b.py:4 -kafka:one",
        "b.py:4 -kafka:two",
        "b.py:5 +kafka:three",
        "b.py:6 +kafka:four",
        "b.py:7 +kafka:five",
        "b.py:8 -kafka:{}",
        "b.py:8 -kafka:se*",
        "b.py:8 -kafka:six",
      ]
    `);
  });

  test('AMQP', async () => {
    const files = {
      'a.js': `const amqp = require('amqplib');
        function on() {}
        async function main(key) {
          const channel = await (await amqp.connect()).createChannel();
          await channel.assertExchange('shop', 'topic');
          const { queue } = await channel.assertQueue('mail');
          await channel.bindQueue(queue, 'shop', 'order.#');
          channel.consume(queue, on);
          channel.publish('shop', 'order.made');
          channel.publish('', 'direct');
          channel.sendToQueue('jobs');
        }`,
      'b.py': `import pika
from pika.exchange_type import ExchangeType
channel = pika.BlockingConnection().channel()
channel.exchange_declare(exchange="logs", exchange_type=ExchangeType.fanout)
result = channel.queue_declare(queue="", exclusive=True)
channel.queue_bind(exchange="logs", queue=result.method.queue)
channel.basic_consume(queue="jobs", on_message_callback=print)
channel.basic_publish(exchange="logs", routing_key="", body="")`,
      'c.py': `import aio_pika
async def main():
    channel = await (await aio_pika.connect_robust()).channel()
    shop = await channel.declare_exchange("shop", aio_pika.ExchangeType.TOPIC)
    queue = await channel.declare_queue(name="audit")
    await queue.bind(shop, routing_key="#")
    await queue.consume(main)
    await shop.publish(message, routing_key="order.paid")
    await channel.default_exchange.publish(message, routing_key=queue.name)`,
    };
    expect(await found('Topic', files)).toMatchInlineSnapshot(`
      [
        "main:5 +amqp-exchange:shop/topic",
        "main:7 -amqp-route:shop/order.# mail",
        "main:8 -amqp-queue:mail a.js::on",
        "main:9 +amqp-route:shop/order.made",
        "main:10 +amqp-queue:direct",
        "main:11 +amqp-queue:jobs",
        "b.py:4 +amqp-exchange:logs/fanout",
        "b.py:6 -amqp-route:logs/",
        "b.py:7 -amqp-queue:jobs",
        "b.py:8 +amqp-route:logs/",
        "main:4 +amqp-exchange:shop/topic",
        "main:6 -amqp-route:shop/# audit",
        "main:7 -amqp-queue:audit c.py::main",
        "main:8 +amqp-route:shop/order.paid",
        "main:9 +amqp-queue:audit",
      ]
    `);
  });
});

describe('config keys', () => {
  test('in code', async () => {
    const files = {
      'a.ts': `import { ConfigService } from '@nestjs/config';
        import { z } from 'zod';
        const { HOST, PORT: port = '1' } = process.env;
        const url = import.meta.env.VITE_URL ?? process.env['API_URL']?.trim();
        function need(name: string) { return process.env[name]; }
        function secret() { return need('JWT_SECRET'); }
        class Mail { constructor(private config: ConfigService) {} from() { return this.config.get<string>('MAIL_FROM'); } }
        const parsed = z.object({ REGION: z.string() }).parse(process.env);
        function decoy(process, env) { return process.env.NO ?? env.NEITHER; }`,
      'b.py': `import os
from os import environ, getenv
from pydantic import Field
from pydantic_settings import BaseSettings, SettingsConfigDict
A = os.environ["A"], environ.get("B"), getenv("C", "x"), os.environ.copy()
class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="shop_")
    debug: bool = False
    url: str = Field(validation_alias="DATABASE_URL")
    def method(self): pass`,
    };
    expect(await found('ConfigKey', files)).toMatchInlineSnapshot(`
      [
        "a.ts:3 -HOST",
        "a.ts:3 -PORT",
        "url:4 -API_URL",
        "url:4 -VITE_URL",
        "secret:6 -JWT_SECRET",
        "Mail.from:7 -MAIL_FROM",
        "parsed:8 -REGION",
        "A:5 -A",
        "A:5 -B",
        "A:5 -C",
        "Settings.url:6 -DATABASE_URL true",
        "Settings.debug:6 -SHOP_DEBUG true",
      ]
    `);
  });

  test('in files that set them, without their values', async () => {
    const files = {
      '.env.example': '# A=1\nexport B=hunter2\n\nC =\n',
      Dockerfile: 'FROM node\nARG NO=1\nENV A=1 B="x NOT=2" \\\n  # why\n  C=3\nENV D with spaces E=1\nRUN F=1 make\n',
      'compose.yaml': `x-common: &common\n  LOG: info\nservices:\n  api:\n    build: ./api\n    environment:\n      <<: *common\n      A: hunter2\n  db:\n    image: host:5000/lib/postgres:16\n    environment:\n      - A=hunter2\n      - B\n`,
      'k8s.yaml': `kind: ConfigMap\nmetadata: {name: shared}\ndata:\n  A: hunter2\n  nginx.conf: text\n---\nkind: Deployment\nmetadata: {name: web}\nspec:\n  template:\n    spec:\n      containers:\n        - image: acme/front\n          envFrom: [{configMapRef: {name: shared}}]\n          env:\n            - name: B\n              value: {{ .Values.b }}\n`,
      'workflow.yaml': 'jobs:\n  test:\n    env:\n      NO: 1\n',
    };
    expect(await found('ConfigKey', files)).toMatchInlineSnapshot(`
      [
        ".env.example:2 +B",
        ".env.example:4 +C",
        "compose.yaml:2 +LOG api api",
        "compose.yaml:8 +A api api",
        "compose.yaml:12 +A db,postgres",
        "compose.yaml:13 +B db,postgres",
        "Dockerfile:3 +A",
        "Dockerfile:3 +B",
        "Dockerfile:5 +C",
        "Dockerfile:6 +D",
        "k8s.yaml:4 +A front,web",
        "k8s.yaml:16 +B front,web",
      ]
    `);
  });
});

describe('tables', () => {
  test('SQL in files, strings and templates', async () => {
    const files = {
      'init.sql': '-- CREATE TABLE no (id int);\nCREATE TABLE orders (id int);\n\nALTER TABLE orders ADD total int;',
      'a.ts': `import { LIST } from './queries';
        function list(db) { return db.query(LIST); }
        function add(id) { return sql\`insert into orders (id) values (\${id})\`; }
        function any(db, table) { return db.all(\`SELECT * FROM \${table} JOIN lines ON true\`); }
        function config(db) { return db.query({ text: 'DELETE FROM stock' }); }
        function decoy() { show('Select a file from disk'); console.log('SELECT * FROM logged'); }`,
      'queries.ts': "export const LIST = 'select id from orders';",
      'b.py': `def pay(cursor):
    """Update orders set to paid."""
    cursor.execute("UPDATE orders\\n"
        "SET paid = %s", (True,))`,
    };
    expect(await found('Table', files)).toMatchInlineSnapshot(`
      [
        "list:2 -orders read",
        "add:3 -orders write",
        "any:4 -lines read",
        "config:5 -stock write",
        "pay:3 -orders write",
        "init.sql:2 +orders create",
        "init.sql:4 +orders alter",
      ]
    `);
  });

  test('SQLAlchemy, SQLModel and Alembic', async () => {
    const files = {
      'models.py': `from sqlalchemy import Table, Column
from sqlalchemy.orm import declarative_base
from sqlmodel import SQLModel
from flask_sqlalchemy import SQLAlchemy
Base = declarative_base()
db = SQLAlchemy()
class Order(Base):
    __tablename__ = "orders"
    id = Column()
tags = Table("tags", Base.metadata, schema="blog")
class HeroBase(SQLModel): pass
class Hero(HeroBase, table=True): pass
class BlogPost(db.Model):
    id = db.Column()`,
      'uses.py': `from sqlalchemy import select
from models import *
def a(session): return session.execute(select(Order.id).join(tags))
def b(session): session.add(Hero.model_validate({})); session.add(HeroBase())
def c(db): db.query(Order).filter().delete()
def d(): return BlogPost.query.filter_by().all()
def e(): return tags.insert()
def decoy(seen, cache): seen.add(Order); cache.get(Order)`,
      'v1.py': `from alembic import op
def upgrade():
    op.create_table("orders")
    op.create_index("by_id", "tags", schema="blog")`,
    };
    expect(await found('Table', files)).toMatchInlineSnapshot(`
      [
        "Order:7 +orders model",
        "tags:10 +blog.tags model",
        "Hero:12 +hero model",
        "BlogPost:13 +blog_post model",
        "a:3 -blog.tags read",
        "a:3 -orders read",
        "b:4 -hero write",
        "c:5 -orders read",
        "c:5 -orders write",
        "d:6 -blog_post read",
        "e:7 -blog.tags write",
        "upgrade:3 +orders create",
        "upgrade:4 +blog.tags alter",
      ]
    `);
  });

  test('Django', async () => {
    const files = {
      'shop/models.py': `from django.db import models
class Stamped(models.Model):
    class Meta:
        abstract = True
class Open(models.Manager): pass
class Order(Stamped):
    objects = Open()
    def close(self): self.save()
class Line(models.Model):
    class Meta:
        db_table = "lines"
class Paid(Order):
    class Meta:
        proxy = True`,
      'shop/migrations/0001.py': `from django.db import migrations
operations = [migrations.CreateModel(name="Order", fields=[]), migrations.AddField(model_name="line", name="n")]`,
      'shop/views.py': `from .models import Line, Paid
def a(): return Paid.objects.filter().order_by()
def b(): Line.objects.create()
def decoy(form, other): form.save(); other.objects.all()
def c(apps): Line.objects.recent(); apps.get_model("shop", "Order")`,
    };
    expect(await found('Table', files)).toMatchInlineSnapshot(`
      [
        "operations:2 +shop_line alter",
        "operations:2 +shop_order create",
        "Order:6 +shop_order model",
        "Order.close:8 -shop_order write",
        "Line:9 +lines model",
        "a:2 -shop_order read",
        "b:3 -lines write",
        "c:5 -lines read",
        "c:5 -shop_order read",
      ]
    `);
  });

  test('Django, with a module named models in the package models, and a proxy with mixins', async () => {
    const files = {
      'site/shop/models/models.py': `from django.db import models
class Printable: pass
class Stamped(models.Model):
    class Meta:
        abstract = True
class Order(models.Model): pass
class Paid(Printable, Stamped, Order):
    class Meta:
        proxy = True
def a(): Paid.objects.create()`,
    };
    expect(await found('Table', files)).toEqual(['Order:6 +shop_order model', 'a:10 -shop_order write']);
  });

  test('TypeORM, Sequelize, Drizzle, Prisma and Knex', async () => {
    const files = {
      'a.ts': `import { DataSource, Entity, Repository } from 'typeorm';
        import { InjectRepository } from '@nestjs/typeorm';
        @Entity() class OrderLine {}
        @Entity({ name: 'people' }) class User {}
        function list(source: DataSource) { return source.getRepository(OrderLine).find(); }
        class Users {
          constructor(@InjectRepository(User) private readonly users: Repository<User>) {}
          add() { return this.users.save({}); }
        }`,
      'b.js': `const { DataTypes, Model } = require('sequelize');
        module.exports = (sequelize) => sequelize.define('category', {});
        class Box extends Model {}
        Box.init({}, { tableName: 'crates' });
        function list() { return Box.findAll(); }`,
      'c.ts': `import { pgSchema, pgTable } from 'drizzle-orm/pg-core';
        export const carts = pgTable('shop_carts', {});
        const log = pgSchema('audit').table('log', {});
        function move(db) { db.insert(log); db.select().from(carts); Array.from(list); }`,
      'd.prisma':
        '// model No {\nmodel Invoice {\n  id Int @id\n  @@map("invoices")\n}\nenum Kind {\n}\nmodel Payer {\n}',
      'd.ts': `import { PrismaClient } from '@prisma/client';
        const db = new PrismaClient();
        function pay() { db.invoice.update({}); db.$transaction((tx) => tx.payer.findMany()); }
        function decoy(stripe) { stripe.invoice.create(); }`,
      'e.js': `const db = require('knex')({});
        exports.up = (knex) => knex.schema.createTable('bins');
        function list() { return db('bins as b').join('racks').select(); }
        function add() { return db.insert({}).into('racks'); }
        function decoy($) { $('bins').first(); }`,
    };
    expect(await found('Table', files)).toMatchInlineSnapshot(`
      [
        "OrderLine:3 +order_line model",
        "User:4 +people model",
        "list:5 -order_line read",
        "Users.add:8 -people write",
        "default:2 +categories model",
        "b.js:4 +crates model",
        "list:5 -boxes read",
        "carts:2 +shop_carts model",
        "log:3 +audit.log model",
        "move:4 -audit.log write",
        "move:4 -shop_carts read",
        "d.prisma:2 +invoices model",
        "d.prisma:8 +payer model",
        "pay:3 -invoice write",
        "pay:3 -payer read",
        "up:2 +bins create",
        "list:3 -bins read",
        "list:3 -racks read",
        "add:4 -racks write",
      ]
    `);
  });
});
