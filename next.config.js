// JavaScript, because the server reads this too, and would load a compiler to read TypeScript.

/** @type {import("next").NextConfig} */
const config = {
  poweredByHeader: false,
  // Browsers ask for this whenever a page is between icons.
  rewrites: async () => [{ source: "/favicon.ico", destination: "/icon.svg" }],
  // `npm run lint` checks the types, so that a first `npm start` need not wait for it.
  typescript: { ignoreBuildErrors: true },
  serverExternalPackages: ["better-auth", "drizzle-orm", "pino", "postgres"],
  // These two make the same sources build alike on every machine, so that replicas can serve each other's pages.
  generateBuildId: () => process.env.COUNTERSIGN_BUILD_ID ?? null,
  turbopack: { root: import.meta.dirname },
  images: { unoptimized: true },
  experimental: {
    // An edit carries a call's whole arguments, indented and escaped.
    serverActions: { bodySizeLimit: "8mb" },
    // An installed package may be read-only.
    isrFlushToDisk: false,
  },
};

export default config;
