import Link from "next/link";
import type { ReactNode } from "react";
import { useData } from "@/components/data/queries";
import { useViewer } from "@/components/data/viewer";
import { CopyBlock } from "@/components/ui/copy";

const AGENT = `from countersign import Countersign
from pydantic_ai import Agent

agent = Agent(model, capabilities=[Countersign()])

@agent.tool_plain(requires_approval=True)
def transfer(amount: int, to: str) -> str: ...`;

/** What fills the desk when no call is open: how to get one. */
export function NothingOpen({ hidden }: { hidden: boolean }): ReactNode {
  const { url, role } = useViewer();
  const waiting = useData("status").data?.waiting ?? 0;
  if (hidden || waiting > 0) {
    return (
      <p className="grid flex-1 place-items-center bg-surface text-muted max-lg:hidden">
        {!hidden && "Nothing in this list needs you."}
      </p>
    );
  }
  return (
    <section
      aria-label="Connect an agent"
      className="flex flex-1 overflow-y-auto bg-surface max-lg:absolute max-lg:inset-x-0 max-lg:top-26 max-lg:bottom-0"
    >
      <div className="m-auto grid w-full max-w-xl grid-cols-1 gap-3 p-6">
        <h2 className="font-semibold text-lg tracking-tight">Connect an agent</h2>
        <p className="text-muted">
          Nothing is waiting. Calls appear here the moment that an agent sends them.
        </p>
        <p className="mt-2">
          1.{" "}
          {role === "admin" ? (
            <Link href="/settings#keys" className="link">
              Make a key for the agent
            </Link>
          ) : (
            "Ask an admin for an agent key"
          )}
          , then in your copy of Countersign:
        </p>
        <CopyBlock
          label="Commands"
          text={`pip install ./clients/python\nexport COUNTERSIGN_URL=${url}\nexport COUNTERSIGN_API_KEY=csk_…\npython clients/python/examples/transfer.py`}
        />
        <p className="mt-2">
          2. The example needs no model key. In an agent of your own, add one capability:
        </p>
        <CopyBlock label="Agent" text={AGENT} />
      </div>
    </section>
  );
}
