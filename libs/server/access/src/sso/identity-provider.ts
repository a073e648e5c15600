import { Injectable } from '@nestjs/common';
import { Config } from '@taintdeck/platform';
import * as oidc from 'openid-client';

export const singleSignOnPath = '/sso';

/** What the browser keeps while it is away at the provider. */
export interface Challenge {
  readonly state: string;
  readonly nonce: string;
  readonly verifier: string;
}

export interface Identity {
  /** Issuer and subject: the only claims that are promised to be stable and unique. */
  readonly externalId: string;
  /** In order of preference. */
  readonly names: readonly unknown[];
  readonly groups: readonly unknown[];
}

/** OpenID Connect's authorization code flow with PKCE. */
@Injectable()
export class IdentityProvider {
  private readonly settings: Config['oidc'];
  private discovered: oidc.Configuration | undefined;

  constructor(config: Config) {
    this.settings = config.oidc;
  }

  get isSetUp(): boolean {
    return this.settings.issuer !== undefined;
  }

  async begin(redirectUri: string): Promise<{ url: string; challenge: Challenge }> {
    const [state, nonce, verifier] = [oidc.randomState(), oidc.randomNonce(), oidc.randomPKCECodeVerifier()];
    const scopes = new Set(['openid', ...this.settings.scopes]);
    const url = oidc.buildAuthorizationUrl(await this.configuration(), {
      redirect_uri: redirectUri,
      scope: [...scopes].join(' '),
      state,
      nonce,
      code_challenge: await oidc.calculatePKCECodeChallenge(verifier),
      code_challenge_method: 'S256',
    });
    return { url: url.href, challenge: { state, nonce, verifier } };
  }

  async finish(callback: URL, { state, nonce, verifier }: Challenge): Promise<Identity> {
    const { groupsClaim, nameClaim } = this.settings;
    const configuration = await this.configuration();
    const tokens = await oidc.authorizationCodeGrant(configuration, callback, {
      expectedState: state,
      expectedNonce: nonce,
      pkceCodeVerifier: verifier,
    });
    const idToken = tokens.claims();
    if (!idToken) throw new Error('The provider sent no ID token.');
    // Some providers keep these claims out of the ID token.
    const askForMore =
      !(groupsClaim in idToken && nameClaim in idToken) && configuration.serverMetadata().userinfo_endpoint;
    const more = askForMore ? await oidc.fetchUserInfo(configuration, tokens.access_token, idToken.sub) : {};
    const claims = new Map<string, unknown>(Object.entries({ ...more, ...idToken }));
    return {
      externalId: JSON.stringify([idToken.iss, idToken.sub]),
      names: [nameClaim, 'preferred_username', 'name', 'sub'].map((claim) => claims.get(claim)),
      groups: [claims.get(groupsClaim)].flat(),
    };
  }

  /** Found at the first sign-in, so that a provider which is down does not stop the server from starting. */
  private async configuration(): Promise<oidc.Configuration> {
    const { issuer = '', clientId = '' } = this.settings;
    const authentication = clientAuthentication(this.settings.clientSecret);
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- marked only to stand out; http is for loopback alone
    const execute = issuer.startsWith('http:') ? [oidc.allowInsecureRequests] : [];
    this.discovered ??= await oidc.discovery(new URL(issuer), clientId, undefined, authentication, {
      execute,
      timeout: 15,
    });
    return this.discovered;
  }
}

function clientAuthentication(secret: string | undefined): oidc.ClientAuth {
  if (secret === undefined) return oidc.None();
  return (server, ...request) => {
    const takesPost = server.token_endpoint_auth_methods_supported?.includes('client_secret_post');
    (takesPost ? oidc.ClientSecretPost : oidc.ClientSecretBasic)(secret)(server, ...request);
  };
}
