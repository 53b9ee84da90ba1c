import { parentPort } from "node:worker_threads";
import { checkStretch } from "@/lib/proof/stretch";
import { unpack } from "./packed-entries";

parentPort?.on("message", (packed) => parentPort?.postMessage(checkStretch(unpack(packed))));
