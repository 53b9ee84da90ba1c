import type { Auth } from "@/lib/access/auth";
import type { Limits } from "@/lib/access/limits";
import type { Oidc } from "@/lib/access/oidc";
import type { Intent } from "@/lib/access/single-sign-on";
import type { ScittService } from "@/lib/anchoring/scrapi";
import type { Signer } from "@/lib/audit/signer";
import type { Role } from "@/lib/chap/envelope";
import type { Database } from "@/lib/db/client";
import type { Changes } from "@/lib/ledger/changes";
import type { Author, Ledger } from "@/lib/ledger/ledger";
import type { NotifySettings } from "@/lib/notify/settings";

/** What tells who a caller is. */
export interface Access {
  auth: Auth;
  /** The provider of single sign-on, if there is one. */
  oidc: Oidc<Intent> | undefined;
  limits: Limits;
  operatorKey: string | undefined;
  /** False where the operator has turned them off. */
  passwords: boolean;
}

/** What the process holds once, for every operation to use. */
export interface Services extends Access {
  db: Database;
  ledger: Ledger;
  changes: Changes;
  signer: Signer;
  /** Where checkpoints are anchored, if anywhere. */
  scitt?: ScittService;
  notify: NotifySettings;
  /** The public address, with no trailing slash. */
  url: string;
  secret: string;
}

/** Whoever a credential has shown the caller to be. No request body has a say in this. */
export interface Actor extends Author {
  role: Role | "operator";
  /** The key only records what was decided elsewhere. */
  relay?: boolean;
  /** Present only for a person who is signed in. */
  user?: { id: string; name: string; email: string };
}

/** For the operations that a browser may reach before it is signed in. */
export interface Visitor extends Services {
  browser: {
    address: string;
    /** Shows that it has signed in to some account before. */
    mark?: string;
  };
}

/** Every operation's first argument. */
export interface Context extends Services {
  actor: Actor;
}
