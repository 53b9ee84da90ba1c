import type { Actor } from "@/lib/context";
import { Problem } from "@/lib/problem";

const PERMISSIONS = {
  submit: { roles: ["agent"], refusal: "Only agents submit and withdraw calls." },
  readCalls: {
    roles: ["agent", "reviewer", "auditor", "admin"],
    refusal: "The operator key is for set-up only.",
  },
  readAll: { roles: ["reviewer", "auditor", "admin"], refusal: "Only a workspace's people can read this." },
  decide: { roles: ["reviewer", "admin"], refusal: "Only reviewers and admins decide." },
  manage: { roles: ["admin", "operator"], refusal: "Only an admin can do this." },
} satisfies Record<string, { roles: Actor["role"][]; refusal: string }>;

export type Permission = keyof typeof PERMISSIONS;

export function may(role: Actor["role"] | undefined, permission: Permission): boolean {
  return PERMISSIONS[permission].roles.some((allowed) => allowed === role);
}

export function requirePermission(role: Actor["role"] | undefined, permission: Permission): void {
  if (!may(role, permission)) throw new Problem("forbidden", PERMISSIONS[permission].refusal);
}
