import { randomBytes } from "node:crypto";
import type { IncomingMessage, RequestListener } from "node:http";
import { clientAddress } from "./client-address";
import { EXCHANGE_HEADER, openExchanges } from "./exchanges";
import type { Settings } from "./settings";

/** A worker obeys the policy that its own script came with. */
const WORKER_POLICY = "default-src 'none'; script-src 'self'; connect-src 'self'";

/** What stands between a browser and Next. Next's own `proxy.ts` could do this, at half the throughput. */
export function guardPages(pages: RequestListener, settings: Settings, dev: boolean): RequestListener {
  const { url, trustedProxies } = settings;
  const policyWith = pagePolicy(settings, dev);

  return (request, response) => {
    const { headers, method, socket } = request;
    if (url.startsWith("https:")) response.setHeader("strict-transport-security", "max-age=31536000");
    if (method !== "GET" && method !== "HEAD" && !isFromOurPage(request, url)) {
      response.writeHead(403, { "content-type": "text/plain" });
      return void response.end(`Only pages at ${url} can send this. Is COUNTERSIGN_URL right?`);
    }
    // Next compares the origin with this, and a proxy may have left it out or changed Host.
    headers["x-forwarded-host"] = headers.origin?.replace(/^https?:\/\//, "") ?? headers.host;

    const nonce = randomBytes(16).toString("base64");
    const policy = !dev && request.url?.startsWith("/_next/static/") ? WORKER_POLICY : policyWith(nonce);
    // Next finds the nonce in the request, and puts it on its scripts.
    headers["content-security-policy"] = policy;
    response.setHeader("content-security-policy", policy);
    response.setHeader("cross-origin-opener-policy", "same-origin");

    headers[EXCHANGE_HEADER] = nonce;
    openExchanges.set(nonce, {
      address: clientAddress(
        socket.remoteAddress ?? "",
        `${headers["x-forwarded-for"] ?? ""}`,
        trustedProxies,
      ),
      slowDown(seconds) {
        if (!response.headersSent) response.setHeader("retry-after", seconds).statusCode = 429;
      },
    });
    response.on("close", () => openExchanges.delete(nonce));
    pages(request, response);
  };
}

/** A browser always names the origin of a POST. Whatever names none has no one's cookies but its own. */
function isFromOurPage({ headers: { origin, host } }: IncomingMessage, url: string): boolean {
  // Without TLS a server goes by several names, such as localhost and 127.0.0.1, each with its own cookies.
  return origin === undefined || origin === url || (url.startsWith("http:") && origin === `http://${host}`);
}

function pagePolicy({ oidc }: Settings, dev: boolean): (nonce: string) => string {
  const fixed = [
    "default-src 'none'",
    // Charts and long lists size their elements by attribute, which can load nothing from elsewhere.
    "style-src-attr 'unsafe-inline'",
    "img-src 'self' data:",
    "font-src 'self'",
    "connect-src 'self'",
    "worker-src 'self'",
    // A form that is sent before the page's scripts have loaded is redirected to the provider.
    `form-action 'self'${oidc ? ` ${new URL(oidc.issuer).origin}` : ""}`,
    "base-uri 'none'",
    "frame-ancestors 'none'",
  ].join("; ");
  return (nonce) => {
    const [scripts, styles] = dev ? [" 'unsafe-eval'", "'unsafe-inline'"] : ["", `'nonce-${nonce}'`];
    return `script-src 'nonce-${nonce}' 'strict-dynamic'${scripts}; style-src 'self' ${styles}; ${fixed}`;
  };
}
