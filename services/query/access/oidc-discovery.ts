export const PATIENCE_MILLISECONDS = 4000;

/** One address from the provider's discovery document. A failure's message goes on from the provider's name. */
export async function discoverEndpoint(
  { issuer, fetch: send }: { issuer: string; fetch: typeof fetch },
  name: 'jwks_uri' | 'authorization_endpoint' | 'token_endpoint',
): Promise<URL> {
  const response = await send(`${issuer.replace(/\/$/, '')}/.well-known/openid-configuration`, {
    redirect: 'manual',
    signal: AbortSignal.timeout(PATIENCE_MILLISECONDS),
  });
  if (!response.ok) throw new Error(`its discovery document answers with status ${response.status}`);
  const document = (await response.json()) as Record<string, string | undefined>;
  if (document.issuer !== issuer) throw new Error(`its discovery document names the issuer ${document.issuer}`);
  if (!document[name]) throw new Error(`its discovery document has no ${name}`);
  const url = new URL(document[name]);
  if (url.protocol !== 'https:' && url.origin !== new URL(issuer).origin) throw new Error(`its ${name} is not HTTPS`);
  return url;
}
