import type { NextConfig } from "next";

const config: NextConfig = {
  poweredByHeader: false,
  // `npm run lint` checks the types, so that a first `npm start` need not wait for it.
  typescript: { ignoreBuildErrors: true },
  serverExternalPackages: ["better-auth", "drizzle-orm", "pino", "postgres"],
  // An edit carries a call's whole arguments, indented and escaped.
  experimental: { serverActions: { bodySizeLimit: "8mb" } },
};

export default config;
