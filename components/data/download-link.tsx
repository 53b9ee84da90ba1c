import { Download } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { buttonClass } from "@/components/ui/button";
import { dashboardPath } from "./fetch-query";
import { useViewer } from "./viewer";

/** Saves one of this workspace's files. The browser streams it to disk, whatever its size. */
export function DownloadLink({
  path,
  children,
  ...props
}: ComponentProps<"a"> & { path: string }): ReactNode {
  return (
    <a download href={dashboardPath(useViewer().workspace, path)} className={buttonClass()} {...props}>
      <Download /> {children}
    </a>
  );
}
