import { printParseErrorCode, visit } from "jsonc-parser";
import { Problem } from "@/lib/problem";
import { clip } from "@/lib/text/clip";
import type { Path } from "./pointer";
import { type Json, type JsonObject, setMember } from "./value";

/** Room for CHAP's 64 levels inside any wrapper of ours, and far short of the call stack. */
export const MAX_NESTING = 80;
/** Past this many faults the rest of the text is not worth reading. */
const MAX_FAULTS = 100;

interface Fault {
  reason: string;
  offset: number;
  path: Path;
}

export class JsonProblem extends Problem {
  readonly offset: number;
  readonly path: Path;

  constructor(
    fault: Fault,
    /** Whatever could be read around the fault, for a message that says where it lies. */
    readonly salvaged: Json,
  ) {
    super("invalid_json", fault.reason);
    this.offset = fault.offset;
    this.path = fault.path;
  }
}

/** Says what is wrong with text that `parseJson` cannot take, and where. */
export function refuseJson(text: string): never {
  const open: { container: Json[] | JsonObject; key: string }[] = [];
  const faults: Fault[] = [];
  let root: Json = null;

  const report = (reason: string, offset: number): void => {
    const path = open.map(({ container, key }, depth) =>
      Array.isArray(container) ? container.length - (depth < open.length - 1 ? 1 : 0) : key,
    );
    faults.push({ reason, offset, path });
    if (faults.length > MAX_FAULTS || open.length > MAX_NESTING) finish();
  };
  const finish = (): never => {
    throw new JsonProblem(faults[0] ?? { reason: "Not valid JSON.", offset: 0, path: [] }, root);
  };
  const checkString = (value: string, offset: number): void => {
    if (!value.isWellFormed()) report("A string holds a lone surrogate, which is not Unicode text.", offset);
  };
  const add = (value: Json): void => {
    const parent = open.at(-1);
    if (!parent) root = value;
    else if (Array.isArray(parent.container)) parent.container.push(value);
    else setMember(parent.container, parent.key, value);
  };
  const enter = (container: Json[] | JsonObject, offset: number): void => {
    add(container);
    open.push({ container, key: "" });
    if (open.length > MAX_NESTING) report(`The JSON nests deeper than ${MAX_NESTING} levels.`, offset);
  };

  visit(
    text,
    {
      onObjectBegin: (offset) => enter({}, offset),
      onArrayBegin: (offset) => enter([], offset),
      onObjectEnd: () => void open.pop(),
      onArrayEnd: () => void open.pop(),
      onObjectProperty(key, offset) {
        const parent = open.at(-1);
        if (!parent) return;
        parent.key = key;
        checkString(key, offset);
        if (Object.hasOwn(parent.container, key)) report(`The key ${quote(key)} appears twice.`, offset);
      },
      onLiteralValue(value: Json, offset) {
        if (typeof value === "string") checkString(value, offset);
        add(value);
      },
      onError(code, offset, length, line, column) {
        const cause = printParseErrorCode(code).replace(/\B[A-Z]/g, " $&");
        const found = length ? quote(text.slice(offset, offset + length)) : "the end";
        const place = `line ${line + 1}, column ${column + 1}`;
        report(`Not valid JSON: ${cause.toLowerCase()} at ${found} (${place}).`, offset);
      },
    },
    { disallowComments: true },
  );
  return finish();
}

function quote(excerpt: string): string {
  return JSON.stringify(clip(excerpt, 40));
}
