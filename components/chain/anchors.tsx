import { Anchor } from "lucide-react";
import type { ReactNode } from "react";
import { useData } from "@/components/data/queries";
import { Ago } from "@/components/ui/time";
import { Notice } from "@/components/ui/tone";
import type { Anchoring } from "@/lib/anchoring/read-anchors";
import { plural } from "@/lib/text/plural";

/** Anchoring adds nothing to the chain, so no event announces it. */
const REFRESH_MS = 5000;

/** Never green: this is the server's word, which the browser has not checked. */
export function Anchors(): ReactNode {
  const { data } = useData("anchoring", undefined, {
    refetchInterval: ({ state }) => state.data !== null && REFRESH_MS,
  });
  if (!data) return null;
  const { paused, error } = data;
  return (
    <Notice role="group" aria-label="Anchoring" tone={paused || error ? "warn" : "neutral"} icon={Anchor}>
      <Reach {...data} />
      {paused && <p>Nothing is anchored while the alarm is raised.</p>}
      {!paused && error && (
        <p>
          An attempt failed <Ago at={error.at} />, and will be repeated. {error.message}
        </p>
      )}
    </Notice>
  );
}

function Reach({ service, latest, behind }: Anchoring): ReactNode {
  const { host } = new URL(service);
  const lag = behind > 0 ? `Behind by ${plural(behind, "entry", "entries")}.` : "Up to date.";
  if (!latest) {
    return (
      <p>
        <span className="font-semibold">Not anchored yet</span> at {host}. {lag}
      </p>
    );
  }
  return (
    <p>
      <span className="font-semibold">Anchored {plural(latest.size, "entry", "entries")}</span> at {host},{" "}
      <Ago at={latest.anchored_at} />. {lag}
    </p>
  );
}
