// The script of the verifier that is one HTML file.
import { CHECK_TITLES, headline, type NoVerdict, type Verdict } from "@/lib/proof/verdict";
import { verifyFile } from "@/lib/proof/verify-file";

const CHUNK_BYTES = 1024 * 1024;
const MARKS = { passed: "✓", failed: "✗", skipped: "–" };

const byId = <T extends HTMLElement = HTMLElement>(id: string): T => document.getElementById(id) as T;
let current: AbortController | undefined;

async function verify(): Promise<void> {
  const file = byId<HTMLInputElement>("file").files?.[0];
  current?.abort();
  byId("verdict").hidden = !file;
  byId("file-name").textContent = file?.name ?? "Choose a file, or drop one here";
  if (!file) return;

  current = new AbortController();
  const { signal } = current;
  const [key, checkpoint, scittKey] = ["key", "checkpoint", "scitt-key"].map(
    (id) => byId<HTMLTextAreaElement>(id).value.trim() || undefined,
  );
  show(undefined);
  const verdict = await verifyFile(chunksOf(file, signal), { key, checkpoint, scittKey }).catch(
    (error: Error): NoVerdict => ({ ok: false, status: "unreadable", reason: error.message }),
  );
  if (!signal.aborted) show(verdict);
}

/** Each read gives the browser a turn, in which it paints the progress. */
async function* chunksOf(file: File, signal: AbortSignal): AsyncGenerator<Uint8Array> {
  for (let start = 0; start < file.size; start += CHUNK_BYTES) {
    const chunk = await file.slice(start, start + CHUNK_BYTES).arrayBuffer();
    signal.throwIfAborted();
    byId<HTMLProgressElement>("progress").value = start / file.size;
    yield new Uint8Array(chunk);
  }
}

function show(verdict: Verdict | NoVerdict | undefined): void {
  const { title, tone } = verdict ? headline(verdict) : { title: "Verifying…", tone: "" };
  byId("verdict").dataset.tone = tone;
  byId("title").textContent = title;
  byId("summary").textContent = verdict?.ok ? verdict.summary : (verdict?.reason ?? "");
  byId("progress").hidden = verdict !== undefined;
  byId("details").replaceChildren(...(verdict && "checks" in verdict ? detailsOf(verdict) : []));
}

function detailsOf(verdict: Verdict): HTMLElement[] {
  const checks = verdict.checks.flatMap(({ name, status, detail }) => {
    const mark = Object.assign(element("span.mark", MARKS[status]), { role: "img", ariaLabel: status });
    return [element(`dt.${status}`, mark, CHECK_TITLES[name]), element(`dd.${status}`, detail)];
  });
  const parts = [element("dl", ...checks)];
  if (verdict.checkpoint) {
    const { root, key } = verdict.checkpoint;
    parts.push(
      element(
        "dl",
        element("dt", "Root"),
        element("dd.code", root),
        element("dt", "Key"),
        element("dd.code", key),
      ),
    );
  }
  if (verdict.ok)
    parts.push(list("This proves", verdict.proves), list("It does not prove", verdict.does_not_prove));
  return parts;
}

function list(title: string, lines: string[]): HTMLElement {
  return element("div", element("h3", title), element("ul", ...lines.map((line) => element("li", line))));
}

/** Strings become text, never markup: they quote the file. */
function element(selector: string, ...children: (Node | string)[]): HTMLElement {
  const [tag = "", className = ""] = selector.split(".");
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  return node;
}

document.addEventListener("input", verify);
