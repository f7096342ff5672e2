import { expect, test } from 'vitest';
import { isQuery } from './queries.ts';
import { tablesIn } from './tables.ts';

const usesIn = (sql) =>
  tablesIn(sql)
    .map(({ action, table }) => `${action} ${table}`)
    .join(', ');

test.each([
  [
    'SELECT * FROM orders o, public."Users" AS u JOIN audit.log l ON l.id = u.id',
    'read orders, read users, read audit.log',
  ],
  ['select id from `orders` where id in (select order_id from [dbo].[Lines])', 'read orders, read lines'],
  ['SELECT EXTRACT(day FROM created), a IS DISTINCT FROM b FROM orders FOR UPDATE OF orders', 'read orders'],
  ['WITH recent(id) AS (SELECT id FROM orders) SELECT * FROM recent, unnest($1) AS ids', 'read orders'],
  ["SELECT 'from fake' FROM orders -- join other\n/* from third */", 'read orders'],
  ['SELECT * FROM \0 JOIN events_\0 e JOIN \0.lines ON true', 'read lines'],
  ['SELECT * FROM %s JOIN log_%s JOIN {table} JOIN log_{month} ON true', ''],
  ['SELECT name FROM sqlite_master, information_schema.tables', ''],
  ['INSERT INTO stock (id) SELECT id FROM lines ON CONFLICT (id) DO UPDATE SET n = 1', 'write stock, read lines'],
  ['INSERT OR REPLACE INTO stock VALUES (?) ON DUPLICATE KEY UPDATE n = 1', 'write stock'],
  ['UPDATE ONLY stock s SET n = replace(a, b, c) FROM lines WHERE true', 'write stock, read lines'],
  ['DELETE FROM stock s USING lines WHERE s.id = %(id)s', 'write stock, read lines'],
  ['DELETE s FROM stock s JOIN lines l ON true', 'write stock, read lines'],
  ['MERGE INTO stock s USING lines l ON true WHEN MATCHED THEN UPDATE SET n = 1', 'write stock, read lines'],
  ['TRUNCATE TABLE stock, lines', 'write stock, write lines'],
  ['CREATE TABLE IF NOT EXISTS lines (o int REFERENCES orders ON DELETE CASCADE ON UPDATE SET NULL)', 'create lines'],
  ['CREATE OR REPLACE VIEW totals AS (SELECT * FROM lines)', 'create totals, read lines'],
  ['CREATE TEMP TABLE work (id int); INSERT INTO work SELECT id FROM lines', 'read lines'],
  ['ALTER TABLE IF EXISTS lines RENAME TO items; DROP TABLE a, b', 'alter lines, create items, alter a, alter b'],
  ['CREATE UNIQUE INDEX by_id ON lines (id); GRANT SELECT, UPDATE ON lines TO app', 'alter lines'],
  ['CREATE TRIGGER t AFTER INSERT OR UPDATE ON lines FOR EACH ROW EXECUTE FUNCTION f()', 'alter lines'],
])('%s', (sql, uses) => {
  expect(usesIn(sql)).toBe(uses);
});

test.each([
  'SELECT id FROM orders',
  '\n  -- newest\n  select o.id, count(*) total from orders o group by 1',
  'select id from orders where id = ?',
  'insert into orders (id) values (1)',
  'UPDATE orders SET \0 WHERE id = 1',
  'DELETE FROM orders',
  'with a as (select 1) select * from a',
  'DROP TABLE IF EXISTS orders',
])('%j is a query', (text) => {
  expect(isQuery(text)).toBe(true);
});

test.each([
  'Select a file from disk',
  'select one from list',
  'select an item from the list (or press Esc)',
  'select the best_match from results',
  'SELECT YOUR PLAN FROM THE LIST BELOW',
  'delete from cache',
  'delete from cache failed: \0',
  'Delete from favourites',
  'update settings set by the user',
  'insert into the list',
  'create table of contents (optional)',
  'drop table support for old files',
  'with care as always',
])('%j is prose', (text) => {
  expect(isQuery(text)).toBe(false);
});
