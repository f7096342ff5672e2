import { expect, test } from 'vitest';
import { linkFiles } from '../../testing/link.ts';

const MANIFEST = '[package]\nname = "shop"\n[dependencies]\naxum = "0.8"\nreqwest = "0.12"';

async function keysIn(files, edge) {
  const { edges } = await linkFiles({ 'Cargo.toml': MANIFEST, ...files });
  return edges
    .filter(({ type, to }) => type === edge && !to.includes('rust:'))
    .map(({ to, detail }) =>
      [decodeURIComponent(to).replace(/^\/\w+\//, ''), JSON.parse(detail)[0].handler].filter(Boolean).join(' => '),
    )
    .sort();
}

test('routers are nested, merged and served', async () => {
  const files = {
    'src/main.rs': `
      use axum::{routing::get, Router};
      mod users;
      async fn health() {}
      async fn main() {
        let app = Router::new().route("/health", get(health)).nest("/api", users::routes().await?).layer(cors());
        axum::serve(listener, app).await.unwrap();
      }
      #[cfg(test)]
      mod tests { fn app() { axum::Router::new().route("/only-in-tests", get(health)); } }`,
    'src/users.rs': `
      use super::*;
      pub async fn routes() -> Result<Router> { Ok(Router::new().route("/users/:id", get(show).delete(remove))) }
      fn show() {} fn remove() {}`,
  };
  expect(await keysIn(files, 'PROVIDES')).toEqual([
    'DELETE /users/{id} on src/users.rs::routes#new => src/users.rs::remove',
    'GET /health on src/main.rs::main#new => src/main.rs::health',
    'GET /users/{id} on src/users.rs::routes#new => src/users.rs::show',
    'app axum on src/main.rs::main#new',
    'mount  on src/main.rs::main#routes <- src/users.rs::routes#new',
    'mount /api on src/main.rs::main#new <- src/main.rs::main#routes',
  ]);
});

test('requests have their base from the environment', async () => {
  const files = {
    'src/lib.rs': `
      use axum::extract::State;
      use reqwest::{Client, Method};
      struct App { http: Client }
      async fn pay(State(app): State<std::sync::Arc<App>>, id: u32) {
        let base = std::env::var("BILLING_URL").unwrap_or_else(|_| "http://billing".to_string());
        app.http.post(format!("{base}/invoices/{}", id)).send().await;
        let client = Client::builder().user_agent("shop").build()?;
        client.request(Method::PUT, "https://stock.example.com/items");
      }`,
  };
  expect(await keysIn(files, 'CONSUMES')).toEqual([
    'BILLING_URL',
    'POST {BILLING_URL}/invoices/{id}',
    'PUT https://stock.example.com/items',
  ]);
});
