import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import Provider from "oidc-provider";
import { listenOnLoopback } from "@/test/loopback";

/** A real OpenID provider. Its own sign-in page takes any address, and all but `unverified@…` are verified. */
export async function startProvider(clientUrl: string) {
  const server = createServer();
  const issuer = `http://127.0.0.1:${await listenOnLoopback(server)}`;
  const client = { client_id: "countersign", client_secret: "a secret + with/odd:characters" };

  const provider = new Provider(issuer, {
    clients: [{ ...client, redirect_uris: [`${clientUrl}/sso/callback`] }],
    claims: { email: ["email", "email_verified"] },
    ttl: { Interaction: 600, Grant: 600, Session: 600, AccessToken: 600, IdToken: 600 },
    pkce: { required: () => true },
    // Its built-in pages load a font from the internet.
    features: { devInteractions: { enabled: false } },
    renderError: (ctx, { error }) => void Object.assign(ctx, { body: error }),
    findAccount: (_, sub) => ({
      accountId: sub,
      claims: () => ({ sub, email: sub, email_verified: !sub.startsWith("unverified@") }),
    }),
  });
  const answer = provider.callback();

  server.on("request", async (request, response) => {
    if (!request.url.startsWith("/interaction/")) return answer(request, response);
    if (request.method === "GET") {
      const form = '<form method="post"><input name="who" aria-label="Who"><button>Go</button></form>';
      return response.writeHead(200, { "content-type": "text/html" }).end(form);
    }
    const accountId = new URLSearchParams(await text(request)).get("who");
    if (!accountId) return provider.interactionFinished(request, response, { error: "access_denied" });
    const grant = new provider.Grant({ accountId, clientId: client.client_id });
    grant.addOIDCScope("openid email");
    const result = { login: { accountId }, consent: { grantId: await grant.save() } };
    await provider.interactionFinished(request, response, result);
  });

  return {
    env: {
      COUNTERSIGN_OIDC_ISSUER: issuer,
      COUNTERSIGN_OIDC_CLIENT_ID: client.client_id,
      COUNTERSIGN_OIDC_CLIENT_SECRET: client.client_secret,
    },
    close: () => server.close().closeAllConnections(),
  };
}
