import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { freePort } from '@taintdeck/lab';
import Provider from 'oidc-provider';

const client = { client_id: 'taintdeck', client_secret: 'the-client-secret' };

// The provider's own development pages load a font from the internet.
const loginPage = `<!doctype html><title>Provider</title><form method="post">
  <label>Account <input name="account"></label><button>Allow</button><button name="deny" value="1">Deny</button></form>`;

/** A real OpenID provider on loopback that insists on PKCE. `groups` is by account, and may be changed. */
export async function startProvider(taintdeckUrl: string, groups: Record<string, string[]>) {
  const port = await freePort();
  // Another site than 127.0.0.1, so that the browser applies SameSite as it would in earnest.
  const issuer = `http://localhost:${port}`;
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const provider = new Provider(issuer, {
    clients: [{ ...client, redirect_uris: [`${taintdeckUrl}/api/v1/sso/callback`] }],
    jwks: { keys: [privateKey.export({ format: 'jwk' })] },
    cookies: { keys: ['the-cookie-key'] },
    pkce: { required: () => true },
    claims: { email: ['email'], profile: ['name'], groups: ['groups'] },
    features: { devInteractions: { enabled: false } },
    ttl: Object.fromEntries(
      ['AccessToken', 'Grant', 'IdToken', 'Interaction', 'Session'].map((kind) => [kind, 600]),
    ),
    findAccount: (_context, accountId) => ({
      accountId,
      claims: () => ({ sub: accountId, email: `${accountId}@example.com`, groups: groups[accountId] }),
    }),
  });
  const challengeMethods = [];

  async function interact(request, response) {
    if (request.method === 'GET') return response.setHeader('content-type', 'text/html').end(loginPage);
    const form = new URLSearchParams(await text(request));
    if (form.has('deny')) return provider.interactionFinished(request, response, { error: 'access_denied' });
    const { params } = await provider.interactionDetails(request, response);
    challengeMethods.push(params.code_challenge_method);
    const accountId = form.get('account');
    const grant = new provider.Grant({ accountId, clientId: client.client_id });
    grant.addOIDCScope(params.scope);
    return provider.interactionFinished(request, response, {
      login: { accountId },
      consent: { grantId: await grant.save() },
    });
  }

  const protocol = provider.callback();
  const server = createServer((request, response) =>
    (request.url.startsWith('/interaction/') ? interact : protocol)(request, response),
  );
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return {
    challengeMethods,
    env: {
      TAINTDECK_OIDC_ISSUER: issuer,
      TAINTDECK_OIDC_CLIENT_ID: client.client_id,
      TAINTDECK_OIDC_CLIENT_SECRET: client.client_secret,
      TAINTDECK_OIDC_SCOPES: 'openid profile email groups',
    },
    stop() {
      server.close().closeAllConnections();
    },
  };
}
