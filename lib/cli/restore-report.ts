import type { Chain } from "@/lib/backup/check-chains";
import { countEntries } from "@/lib/proof/verdict";

export function describeRestored(chains: Chain[], foreignTables: string[]): string {
  const lines = chains.flatMap(({ workspace, head, key, alarm }) => [
    "",
    `${workspace}: ${countEntries(head.length)}`,
    `  Head   ${head.hash}`,
    `  Key    ${key}`,
    ...(alarm
      ? [
          `  Alarm  ${alarm}`,
          `         To accept it as it is: countersign clear-alarm ${workspace} --reason TEXT`,
        ]
      : []),
  ]);
  if (foreignTables.length > 0) lines.push("", `Left out, as not Countersign's: ${foreignTables.join(", ")}`);
  return lines.join("\n");
}
