import type { NextConfig } from "next";

const config: NextConfig = {
  poweredByHeader: false,
  // Browsers ask for this whenever a page is between icons.
  rewrites: async () => [{ source: "/favicon.ico", destination: "/icon.svg" }],
  // `npm run lint` checks the types, so that a first `npm start` need not wait for it.
  typescript: { ignoreBuildErrors: true },
  serverExternalPackages: ["better-auth", "drizzle-orm", "pino", "postgres"],
  // An edit carries a call's whole arguments, indented and escaped.
  experimental: { serverActions: { bodySizeLimit: "8mb" } },
};

export default config;
