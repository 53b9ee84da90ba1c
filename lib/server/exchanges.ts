import { processWide } from "@/lib/process-wide";

/** What a page may know of, and do to, the HTTP exchange that Next is answering. */
export interface Exchange {
  /** The client's address. */
  address: string;
  /** Makes the answer a 429, which a server action has no way to do. */
  slowDown(seconds: number): void;
}

/** The request header that names the exchange. We overwrite whatever a client sent in it. */
export const EXCHANGE_HEADER = "x-countersign-exchange";

// AsyncLocalStorage would slow every promise in the process.
export const openExchanges = processWide("exchanges", () => new Map<string, Exchange>());
