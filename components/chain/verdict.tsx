import { Check, Minus, Shield, ShieldAlert, ShieldCheck, X } from "lucide-react";
import type { ReactNode } from "react";
import { Inline } from "@/components/call/revealed";
import { followInPlace } from "@/components/ui/address";
import { Notice, TEXT_TONE } from "@/components/ui/tone";
import { CHECK_TITLES, headline, type Verdict } from "@/lib/proof/verdict";
import { chainPath } from "./address";
import { EntryLink } from "./entry-link";

const LOOKS = {
  none: { tone: "neutral", icon: Shield },
  good: { tone: "good", icon: ShieldCheck },
  caution: { tone: "warn", icon: Shield },
  bad: { tone: "bad", icon: ShieldAlert },
} as const;

const MARKS = {
  passed: { Icon: Check, tone: TEXT_TONE.good },
  skipped: { Icon: Minus, tone: TEXT_TONE.neutral },
  failed: { Icon: X, tone: TEXT_TONE.bad },
};

interface VerdictNoticeProps {
  label: string;
  /** Who did the checking, as the subject of a sentence. */
  checker: string;
  verdict: Verdict | undefined;
  /** What to say until there is a verdict. */
  meanwhile: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

/** Grey until there is a verdict. */
export function VerdictNotice({
  label,
  checker,
  verdict,
  meanwhile,
  actions,
  children,
}: VerdictNoticeProps): ReactNode {
  const look = LOOKS[verdict ? headline(verdict).tone : "none"];
  return (
    <Notice role="status" aria-label={label} data-tone={look.tone} className="py-3" {...look}>
      <div className="flex flex-wrap items-start justify-between gap-x-4 gap-y-2">
        <div className="min-h-10 min-w-0 flex-1 basis-80">
          {verdict ? <Finding checker={checker} verdict={verdict} /> : meanwhile}
        </div>
        <div className="flex flex-wrap gap-2 text-ink">{actions}</div>
      </div>
      {verdict && (
        <details className="mt-1">
          <summary className="w-fit">What was checked</summary>
          <div className="mt-2 grid grid-cols-1 gap-4 rounded-md bg-surface p-4 text-ink">
            <Details verdict={verdict} />
            {children}
          </div>
        </details>
      )}
    </Notice>
  );
}

function Finding({ checker, verdict }: { checker: string; verdict: Verdict }): ReactNode {
  const { title } = headline(verdict);
  const seq = verdict.ok || verdict.code === "entry_missing" ? null : verdict.first_bad_seq;
  const history = verdict.checks.find(({ name, status }) => name === "history" && status === "passed");
  return (
    <>
      <p className="font-semibold">
        {seq === null ? (
          title
        ) : (
          <EntryLink seq={seq} className="underline">
            {title}
          </EntryLink>
        )}
      </p>
      <p>
        {verdict.ok ? verdict.summary : <Inline text={verdict.reason} />} {checker} did the checking.{" "}
        {verdict.ok && history?.detail}{" "}
        {verdict.ok && verdict.differing > 0 && (
          <a href={chainPath({ ran: "differed" })} onClick={followInPlace} className="underline">
            Show what ran differently
          </a>
        )}
      </p>
    </>
  );
}

function Details({ verdict }: { verdict: Verdict }): ReactNode {
  const { checks, checkpoint } = verdict;
  return (
    <>
      <ul className="grid grid-cols-1 gap-1">
        {checks.map(({ name, status, detail }) => {
          const { Icon, tone } = MARKS[status];
          return (
            <li key={name} className="flex gap-2">
              <Icon role="img" aria-label={status} aria-hidden={false} className={`mt-0.5 ${tone}`} />
              <span>
                <span className="font-medium">{CHECK_TITLES[name]}.</span> <Inline text={detail} />
              </span>
            </li>
          );
        })}
      </ul>
      {checkpoint && (
        <p className="verbatim text-muted">
          root {checkpoint.root}
          <br />
          key {checkpoint.key}
        </p>
      )}
      {verdict.ok && (
        <div className="grid grid-cols-1 gap-4 sm:grid-cols-2">
          <Points title="This proves" points={verdict.proves} />
          <Points title="It does not prove" points={verdict.does_not_prove} />
        </div>
      )}
    </>
  );
}

function Points({ title, points }: { title: string; points: string[] }): ReactNode {
  return (
    <div>
      <h2 className="heading mb-1">{title}</h2>
      <ul className="list-disc pl-4">
        {points.map((point) => (
          <li key={point}>{point}</li>
        ))}
      </ul>
    </div>
  );
}
