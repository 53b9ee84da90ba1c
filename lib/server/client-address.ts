import ipaddr from "ipaddr.js";

type Address = ipaddr.IPv4 | ipaddr.IPv6;
export type Network = [Address, number];

/** A comma-separated list of addresses and CIDR ranges, or undefined if it is not one. */
export function readNetworks(list: string): Network[] | undefined {
  const ranges = list.split(",").map((each) => {
    const text = each.trim();
    return text.includes("/") ? text : `${text}/${text.includes(":") ? 128 : 32}`;
  });
  // ipaddr alone would read "2", meant as a count of proxies, as 0.0.0.2.
  const isRange = (text: string): boolean =>
    ipaddr.IPv4.isValidCIDRFourPartDecimal(text) || ipaddr.IPv6.isValidCIDR(text);
  return ranges.every(isRange) ? ranges.map((range) => ipaddr.parseCIDR(range)) : undefined;
}

/**
 * Who is calling, for rate limits. Each proxy appends the address that it heard from, so X-Forwarded-For is
 * believed from the right, and only for as long as it was a trusted proxy that wrote it.
 */
export function clientAddress(peer: string, forwardedFor: string, proxies: readonly Network[]): string {
  let client = parse(peer);
  for (const hop of forwardedFor.split(",").reverse()) {
    const earlier = parse(hop.trim());
    if (!client || !earlier || !isIn(proxies, client)) break;
    client = earlier;
  }
  // One IPv6 subscriber has a whole /64 to choose from.
  if (client instanceof ipaddr.IPv6)
    return `${new ipaddr.IPv6([...client.parts.slice(0, 4), 0, 0, 0, 0])}/64`;
  return client?.toString() ?? "unknown";
}

function isIn(networks: readonly Network[], address: Address): boolean {
  return networks.some((network) => network[0].kind() === address.kind() && address.match(network));
}

/** Some proxies add the port. */
function parse(hop: string): Address | undefined {
  const bare = hop.replace(/^\[(.+)\](?::\d+)?$|^([\d.]+):\d+$/, "$1$2");
  return ipaddr.isValid(bare) ? ipaddr.process(bare) : undefined;
}
