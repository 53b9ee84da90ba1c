import type { ReactNode } from "react";
import { previewRecallAction } from "@/app/memory/actions";
import { useData } from "@/components/data/queries";
import { useAction } from "@/components/data/use-action";
import { Button } from "@/components/ui/button";
import { CopyBlock } from "@/components/ui/copy";
import { ErrorText, Field, Select } from "@/components/ui/field";
import { submitting } from "@/components/ui/form";
import { Section } from "@/components/ui/section";
import { nameOf } from "@/lib/chap/envelope";
import type { Packet } from "@/lib/memory/packet";
import { plural } from "@/lib/text/plural";
import { MemoryCard } from "./memory-card";

export function RecallPreview(): ReactNode {
  const { agents: withMemories = [], scopes = [] } = useData("memoryChoices").data ?? {};
  const agents = new Set([...withMemories, ...(useData("filterChoices").data?.agents ?? [])]);
  const preview = useAction(previewRecallAction);
  if (scopes.length === 0) return null;
  return (
    <Section
      id="preview"
      title="Preview a recall"
      lead="See what an agent would be told before it takes up a prompt."
    >
      <form className="grid grid-cols-2 gap-2" {...submitting(preview.mutate)}>
        <Field label="As">
          <Select name="agent" options={[...agents].map((agent) => [agent, nameOf(agent)] as const)} />
        </Field>
        <Field label="In">
          <Select name="scope" options={scopes} />
        </Field>
        <Field label="Prompt" className="col-span-full">
          <textarea name="prompt" required className="control field-sizing-content max-h-48 min-h-16" />
        </Field>
        <Button type="submit" variant="primary" className="justify-self-start" aria-busy={preview.isPending}>
          Preview
        </Button>
      </form>
      <ErrorText>{preview.error?.message}</ErrorText>
      {preview.data && <Recalled {...preview.data} />}
    </Section>
  );
}

function Recalled({ content, memories }: Packet): ReactNode {
  if (!content) return <p role="status">It would recall nothing.</p>;
  return (
    <>
      <details>
        <summary>
          <span role="status">
            {plural(memories.length, "memory", "memories")}, in a packet of{" "}
            {plural(new Blob([content]).size, "byte")}
          </span>
        </summary>
        <div className="mt-2">
          <CopyBlock label="The packet" text={content} />
        </div>
      </details>
      <ol aria-label="Recalled" className="divide-y border-t *:py-3">
        {memories.map((memory) => (
          <MemoryCard key={memory.id} memory={memory} />
        ))}
      </ol>
    </>
  );
}
