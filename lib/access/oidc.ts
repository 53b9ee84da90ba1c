// The OpenID Connect exchange. It finds out who someone is, and writes nothing.
import { createAuthEndpoint } from "better-auth/api";
import { betterAuth } from "better-auth/minimal";
import { type OAuthProvider, parseState } from "better-auth/oauth2";
import { genericOAuth } from "better-auth/plugins/generic-oauth";
import { z } from "zod";
import { log, logFault } from "@/lib/log";
import { within } from "@/lib/patience";
import { Problem } from "@/lib/problem";
import { authOptions } from "./auth";

const PROVIDER = "oidc";
const DISCOVERY_MS = 10_000;

export interface OidcSettings {
  issuer: string;
  clientId: string;
  clientSecret: string;
}

export interface Identity {
  issuer: string;
  subject: string;
  /** Present only if the provider has verified it. */
  email?: string;
}

export class Oidc<Intent extends object> {
  #client: ReturnType<typeof createClient> | undefined;

  constructor(
    private readonly settings: OidcSettings,
    private readonly url: string,
    private readonly secret: string,
  ) {}

  /** Where to send the browser. The headers set an encrypted cookie, which binds the answer to it. */
  async begin(intent: Intent): Promise<{ url: string; headers: Headers }> {
    const body = { provider: PROVIDER, disableRedirect: true, additionalData: { intent } };
    const { response, headers } = await (await this.#connect()).signInSocial({ body, returnHeaders: true });
    return { url: response.url ?? "", headers };
  }

  /** Rejects an answer that this browser did not ask for. The headers clear the cookie. */
  async finish(
    query: Record<string, string>,
    cookies: Headers,
  ): Promise<{ intent: Intent; identity?: Identity; headers: Headers }> {
    const api = await this.#connect();
    const { response, headers } = await api.readAnswer({ query, headers: cookies, returnHeaders: true });
    return { intent: response.intent as Intent, identity: response.identity, headers };
  }

  /** On first use, and apart from sessions, so that a provider that is down holds up nothing else. */
  async #connect() {
    const { issuer } = this.settings;
    this.#client ??= createClient(this.settings, this.url, this.secret);
    const client = this.#client;
    const found = (await within(DISCOVERY_MS, client.$context))?.socialProviders[0]?.issuer;
    if (found && withoutSlash(found) === withoutSlash(issuer)) return client.api;
    this.#client = undefined;
    log.error({ issuer, found }, "COUNTERSIGN_OIDC_ISSUER: No provider of that name answers there");
    throw new Problem("unavailable", "The sign-on provider cannot be reached. Try again.");
  }
}

function createClient({ issuer, clientId, clientSecret }: OidcSettings, url: string, secret: string) {
  const redirectURI = `${url}/sso/callback`;
  const provider = {
    providerId: PROVIDER,
    discoveryUrl: `${withoutSlash(issuer)}/.well-known/openid-configuration`,
    clientId,
    clientSecret,
    authentication: "basic" as const,
    scopes: ["openid", "email"],
    redirectURI,
    requireIdTokenVerification: true,
  };

  // better-auth's own callback would go on to choose an account, by rules that know nothing of invitations.
  const readAnswer = createAuthEndpoint(
    "/read-answer",
    { method: "GET", query: z.record(z.string(), z.string()) },
    async (c) => {
      const { codeVerifier, idTokenNonce, ...state } = await parseState(c);
      const [{ code, iss, error }, [oidc]] = [c.query, c.context.socialProviders];
      const intent: unknown = Reflect.get(state, "intent");
      if (oidc && code && (iss ?? oidc.issuer) === oidc.issuer) {
        const grant = { code, codeVerifier, redirectURI };
        return { intent, identity: await identify(oidc, grant, idTokenNonce).catch(logFailure) };
      }
      log.warn({ error: error?.slice(0, 100) }, "The sign-on provider gave no code");
      return { intent, identity: undefined };
    },
  );

  return betterAuth({
    ...authOptions(url, secret),
    account: { storeStateStrategy: "cookie" },
    plugins: [genericOAuth({ config: [provider] }), { id: "read-answer", endpoints: { readAnswer } }],
  });
}

async function identify(
  provider: OAuthProvider,
  grant: { code: string; codeVerifier: string; redirectURI: string },
  expectedIdTokenNonce: string | undefined,
): Promise<Identity | undefined> {
  const tokens = await provider.validateAuthorizationCode(grant);
  // This checks the ID token's signature, issuer, audience, expiry and nonce, but only if there is one.
  const claims = tokens?.idToken && (await provider.getUserInfo({ ...tokens, expectedIdTokenNonce }));
  if (!claims) return undefined;
  const subject = subjectIn(claims.data);
  // Some providers put the address in the ID token, and whether it is verified only in the user info.
  const { user, data } = claims.user.emailVerified
    ? claims
    : ((await provider.getUserInfo({ accessToken: tokens.accessToken })) ?? claims);
  const verified = user.emailVerified && subjectIn(data) === subject;
  return { issuer: provider.issuer ?? "", subject, email: (verified && user.email) || undefined };
}

function subjectIn(claims: unknown): string {
  return z.object({ sub: z.string() }).parse(claims).sub;
}

/** A provider's refusal, such as `invalid_client`, is thrown as its JSON and is what an operator needs. */
function logFailure(thrown: unknown): undefined {
  const refusal = z.object({ error: z.string().max(100) }).safeParse(thrown);
  if (refusal.success) log.error(refusal.data, "The sign-on provider refused to exchange its code");
  else logFault(thrown);
}

function withoutSlash(url: string): string {
  return url.replace(/\/$/, "");
}
