import type { Services } from "@/lib/context";
import { processWide } from "@/lib/process-wide";

// The pages find the process's one ledger through here.
const shared = processWide<{ services?: Services }>("services", () => ({}));

export function shareServices(services: Services): void {
  shared.services = services;
}

export function sharedServices(): Services {
  const { services } = shared;
  if (!services) throw new Error("The pages run inside `countersign serve`, not `next start`.");
  return services;
}
