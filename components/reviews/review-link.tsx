import { useSearchParams } from "next/navigation";
import type { ComponentProps, ReactNode } from "react";
import { followInPlace } from "@/components/ui/address";
import { filtersFrom, reviewsPath } from "./address";

/** Opens a review in the desk, and keeps the filters. */
export function ReviewLink({ to, ...props }: ComponentProps<"a"> & { to: string | undefined }): ReactNode {
  return <a {...props} href={reviewsPath(to, filtersFrom(useSearchParams()))} onClick={followInPlace} />;
}
