import type { Services } from "@/lib/context";

// Next bundles its own copy of every module, so the pages find the process's one ledger through here.
const holder = globalThis as { [key: symbol]: Services | undefined };
const KEY = Symbol.for("countersign.services");

export function shareServices(services: Services): void {
  holder[KEY] = services;
}

export function sharedServices(): Services {
  const services = holder[KEY];
  if (!services) throw new Error("The pages run inside `countersign serve`, not `next start`.");
  return services;
}
