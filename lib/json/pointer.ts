import { isObject, type Json, memberOf } from "./value";

export type Path = readonly (string | number)[];

export const POINTER = /^(\/([^~/]|~[01])*)*$/;

/** The RFC 6901 spelling of a path. */
export function toPointer(path: Path): string {
  return path.map((step) => `/${String(step).replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");
}

export function toPath(pointer: string): string[] {
  return pointer
    .split("/")
    .slice(1)
    .map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
}

/** The index that a step names, or NaN. RFC 6901 allows no sign and no leading zero. */
export function toIndex(step: string | number): number {
  return /^(0|[1-9]\d*)$/.test(String(step)) ? Number(step) : Number.NaN;
}

export function valueAt(root: Json | undefined, path: Path): Json | undefined {
  let value = root;
  for (const step of path) {
    if (Array.isArray(value)) value = value[toIndex(step)];
    else value = isObject(value) ? memberOf(value, String(step)) : undefined;
  }
  return value;
}

/** A path as people write it: `lines[2].amount`. */
export function describePath(path: Path): string {
  return path
    .map((step, i) => {
      if (typeof step === "number") return `[${step}]`;
      return /^[\p{L}\p{N}_$-]+$/u.test(step) ? `${i ? "." : ""}${step}` : `[${JSON.stringify(step)}]`;
    })
    .join("");
}
