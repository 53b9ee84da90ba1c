import { Printer } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import { TextBlock } from "@/components/call/text-block";
import { useData } from "@/components/data/queries";
import { buttonClass } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Awaiting } from "@/components/ui/states";
import { Tabs } from "@/components/ui/tabs";
import { Badge } from "@/components/ui/tone";
import type { EntryDetail } from "@/lib/audit/get-entry";
import { linkOf } from "@/lib/chap/link";
import { CallActions } from "./call-actions";
import { Story } from "./story";

export function EntryDrawer({ seq, onClose }: { seq: number; onClose(): void }): ReactNode {
  const query = useData("entry", { seq }, { gcTime: 0 });
  const [tab, setTab] = useState("story");
  const detail = query.data;
  return (
    <Dialog shape="drawer" title={`Entry ${seq}`} onClose={onClose}>
      <div className="flex flex-wrap items-center justify-between gap-2">
        <Tabs
          label="Show"
          value={tab}
          onChange={setTab}
          options={[
            ["story", "Story"],
            ["proof", "Proof"],
          ]}
        />
        {detail?.taskId && (
          <CallActions id={detail.taskId}>
            <Link href={`/chain/calls/${detail.taskId}`} prefetch={false} className={buttonClass()}>
              <Printer /> Printable page
            </Link>
          </CallActions>
        )}
      </div>
      {!detail ? (
        <Awaiting query={query} />
      ) : tab === "story" ? (
        <Story {...detail.story} earlierRules={detail.earlierRules} current={seq} />
      ) : (
        <Proof {...detail} />
      )}
    </Dialog>
  );
}

function Proof({ entry, recordedLink }: EntryDetail): ReactNode {
  const link = linkOf(entry.envelope, entry.prevHash);
  const facts = [
    ["Previous link", entry.prevHash],
    ["Link, as stored", recordedLink],
    ["Link, as this browser computes it", link],
    ["Arrived", entry.arrived],
    ["Recorded with", entry.recordedBy],
  ];
  return (
    <>
      <p className="text-muted">
        {link === recordedLink ? (
          <Badge tone="good">The links match</Badge>
        ) : (
          <Badge tone="bad">The links differ</Badge>
        )}{" "}
        A link is the SHA-256 of the canonical bytes followed by the previous link.
      </p>
      <dl className="grid grid-cols-1 gap-2.5">
        {facts.map(([name, value]) => (
          <div key={name}>
            <dt className="heading">{name}</dt>
            <dd className="verbatim">{value}</dd>
          </div>
        ))}
        <div>
          <dt className="heading mb-1">Canonical bytes</dt>
          <dd>
            <TextBlock text={entry.envelope} />
          </dd>
        </div>
      </dl>
    </>
  );
}
