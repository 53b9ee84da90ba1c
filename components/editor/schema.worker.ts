import { parseJson } from "@/lib/json/parse";
import { findViolations } from "@/lib/json/schema";

addEventListener("message", ({ data }: MessageEvent<[schema: string, original: string, edited: string]>) => {
  postMessage(findViolations(parseJson(data[0]), parseJson(data[1]), parseJson(data[2])));
});
