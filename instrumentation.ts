/** Next calls this as it starts. The build holds no key for server actions, so each install derives its own. */
export async function register(): Promise<void> {
  // Next also compiles this file for its edge runtime, which has no node:crypto.
  if (process.env.NEXT_RUNTIME === "nodejs") {
    const { deriveSecret } = await import("@/lib/access/tokens");
    const { sharedServices } = await import("@/lib/server/shared");
    const key = Buffer.from(deriveSecret(sharedServices().secret, "server actions"), "base64url");
    process.env.NEXT_SERVER_ACTIONS_ENCRYPTION_KEY = key.toString("base64");
  }
}
