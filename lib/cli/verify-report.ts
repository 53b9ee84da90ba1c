import { styleText } from "node:util";
import { CHECK_TITLES, headline, type NoVerdict, type Verdict } from "@/lib/proof/verdict";

const BAR_WIDTH = 30;
const COLOURS = { good: "green", caution: "yellow", bad: "red" } as const;
const MARKS = { passed: ["green", "✓"], failed: ["red", "✗"], skipped: ["gray", "–"] } as const;

export async function* withProgress(
  bytes: AsyncIterable<Uint8Array>,
  size: number,
): AsyncGenerator<Uint8Array> {
  let [read, shown] = [0, -1];
  try {
    for await (const chunk of bytes) {
      read += chunk.length;
      const percent = Math.min(100, Math.floor((read / size) * 100));
      const bar = "█".repeat((percent * BAR_WIDTH) / 100).padEnd(BAR_WIDTH, "░");
      if (percent > shown) process.stderr.write(`\rVerifying ${bar} ${percent}%`);
      shown = percent;
      yield chunk;
    }
  } finally {
    process.stderr.write("\r\x1b[K");
  }
}

export function report(verdict: Verdict | NoVerdict): string {
  const { title, tone } = headline(verdict);
  const lines = [paint(COLOURS[tone], title), plain(verdict.ok ? verdict.summary : verdict.reason)];
  if (!("checks" in verdict)) return lines.join("\n");

  lines.push("");
  for (const { name, status, detail } of verdict.checks) {
    const [colour, mark] = MARKS[status];
    lines.push(`  ${paint(colour, mark)} ${CHECK_TITLES[name].padEnd(19)}${plain(detail)}`);
  }
  if (verdict.checkpoint)
    lines.push("", `Root  ${verdict.checkpoint.root}`, `Key   ${plain(verdict.checkpoint.key)}`);
  if (verdict.ok) {
    lines.push("", "This proves:", ...verdict.proves.map((line) => `  - ${line}`));
    lines.push("", "It does not prove:", ...verdict.does_not_prove.map((line) => `  - ${line}`));
  }
  return lines.join("\n");
}

function paint(colour: Parameters<typeof styleText>[0], text: string): string {
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText(colour, text) : text;
}

/** Reasons quote the file, whose control characters could otherwise repaint the terminal in green. */
function plain(text: string): string {
  return text.replace(/[\p{Cc}\p{Cf}]/gu, "\ufffd");
}
