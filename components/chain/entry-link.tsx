import { usePathname, useSearchParams } from "next/navigation";
import type { ComponentProps, ReactNode } from "react";
import { followInPlace } from "@/components/ui/address";
import { chainPath, entryFilterFrom } from "./address";

/** Opens an entry in the explorer, and keeps the filters. */
export function EntryLink({ seq, ...props }: ComponentProps<"a"> & { seq: number }): ReactNode {
  const href = chainPath(entryFilterFrom(useSearchParams()), seq);
  return <a {...props} href={href} onClick={usePathname() === "/chain" ? followInPlace : undefined} />;
}
