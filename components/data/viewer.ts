import { createContext, use } from "react";
import type { Actor } from "@/lib/context";

/** Who is looking, and at which workspace. */
export interface Viewer extends Pick<Actor, "workspace" | "participant" | "role"> {
  name: string;
  workspaces: string[];
  /** The server's public address. */
  url: string;
}

export const ViewerContext = createContext<Viewer | null>(null);

export function useViewer(): Viewer {
  const viewer = use(ViewerContext);
  if (!viewer) throw new Error("This component belongs inside the Shell.");
  return viewer;
}
