import { type Controls, controlsFrom } from "@/lib/chap/controls";
import { type Envelope, OPERATOR, POLICY, type Role } from "@/lib/chap/envelope";

/** How a workspace stands at some point of its chain: who is who, the rules, and the stop switch. */
export class Standing {
  readonly roles = new Map<string, Role>();
  /** Each key's holder, by the key's id. */
  readonly keys = new Map<string, string>();
  /** The holders of those keys that relay. */
  readonly relays = new Map<string, string>();
  controls: Controls = { rules: [], stop: null };
  /** Whoever created the workspace, until they have appointed its first member. */
  #founder: string | undefined;

  /** Whether the sender had the right to this. The rights over a call are `transition`'s to judge. */
  permits({ method, params }: Envelope): boolean {
    if (params.relayed_by !== undefined) {
      const relayable = !method.startsWith("countersign.") || method === "countersign.create_successor";
      const speaksForUs = params.from === POLICY || params.from === OPERATOR;
      return relayable && !speaksForUs && [...this.relays.values()].includes(params.relayed_by);
    }
    const role = this.roles.get(params.from);
    const manages = params.from === OPERATOR || role === "admin";
    switch (method) {
      case "countersign.set_role":
        if (params.participant === POLICY || params.participant === OPERATOR) return false;
        // A person's role would let an agent decide, and an agent's would let a person submit.
        if (params.participant.startsWith("human:") === (params.role === "agent")) return false;
        return manages || params.from === this.#founder;
      case "countersign.remove_member":
      case "countersign.set_policy":
      case "countersign.stop":
      case "countersign.resume":
      case "countersign.share_memory":
        return manages;
      case "countersign.retire_memory":
        return role === "reviewer" || role === "admin";
      case "countersign.create_key":
        if (!params.participant.startsWith("human:")) return manages;
        return params.from === OPERATOR || params.from === params.participant;
      case "countersign.revoke_key":
        return manages || params.from === this.keys.get(params.key_id);
      case "countersign.clear_alarm":
        return params.from === OPERATOR;
      default:
        return true;
    }
  }

  apply(envelope: Envelope): void {
    const { method, params } = envelope;
    const changed = controlsFrom(envelope);
    if (changed) this.controls = { ...this.controls, ...changed };
    if (method === "workspace.create") this.#founder = params.from;
    if (method === "countersign.remove_member") this.roles.delete(params.participant);
    if (method === "countersign.create_key") this.keys.set(params.key_id, params.participant);
    if (method === "countersign.create_key" && params.relay)
      this.relays.set(params.key_id, params.participant);
    if (method === "countersign.revoke_key")
      for (const keys of [this.keys, this.relays]) keys.delete(params.key_id);
    if (method === "countersign.set_role") {
      this.roles.set(params.participant, params.role);
      this.#founder = undefined;
    }
  }
}
