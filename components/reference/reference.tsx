import type { ReactNode } from "react";
import { Section } from "@/components/ui/section";
import { Badge } from "@/components/ui/tone";
import type { Content, Document, OperationObject, Schema } from "@/lib/openapi/document";

/** The OpenAPI document as a page, with nothing to fetch and no script. */
export function Reference({
  document: { paths, components },
  url,
}: {
  document: Document;
  url: string;
}): ReactNode {
  const operations = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ ...operation, method, path })),
  );
  return (
    <>
      <p className="text-muted">
        Send <code>Authorization: Bearer KEY</code> to <code className="wrap-anywhere">{url}/api/v1</code>.
        This page is made from{" "}
        <a href="/api/v1/openapi.json" className="link">
          openapi.json
        </a>
        .
      </p>
      {[...new Set(operations.flatMap(({ tags }) => tags))].map((tag) => (
        <Section key={tag} id={tag} title={tag}>
          <div className="divide-y rounded-lg border">
            {operations.map(
              (each) => each.tags.includes(tag) && <Endpoint key={each.method + each.path} {...each} />,
            )}
          </div>
        </Section>
      ))}
      {Object.entries(components.schemas).map(([name, schema]) => (
        <Section key={name} id={name} title={name} lead={schema.description}>
          <Members schema={schema} />
        </Section>
      ))}
    </>
  );
}

function Endpoint({
  method,
  path,
  summary,
  parameters,
  requestBody,
  responses,
}: OperationObject & { method: string; path: string }): ReactNode {
  const asked = parameters
    .filter((each) => each.in !== "path")
    .map((each) => [each.in === "query" ? `?${each.name}` : each.name, each.schema]);
  return (
    <details className="px-3 py-2">
      <summary>
        <Badge className="mr-2 uppercase">{method}</Badge>
        <span className="verbatim mr-2 font-medium">{path}</span>{" "}
        <span className="text-muted">{summary}</span>
      </summary>
      <div className="mt-3 mb-1 grid grid-cols-1 gap-3">
        {asked.length > 0 && (
          <Part title="Parameters" content={{ "": { schema: { properties: Object.fromEntries(asked) } } }} />
        )}
        {requestBody && <Part title="Body" content={requestBody.content} />}
        {Object.entries(responses).map(([status, { content = {} }]) => (
          <Part key={status} title={status} content={content} />
        ))}
      </div>
    </details>
  );
}

function Part({ title, content }: { title: string; content: Content }): ReactNode {
  const [{ schema = {} } = {}] = Object.values(content);
  return (
    <div className="grid grid-cols-1 gap-1">
      <h3 className="heading">
        {title} {Object.keys(content).join(", ")} {schema.$ref && <Type schema={schema} />}
      </h3>
      <Members schema={schema} />
    </div>
  );
}

const isSchema = (value: unknown): value is Schema => typeof value === "object" && value !== null;
const optionsOf = (schema: Schema): Schema[] => (schema.anyOf ?? schema.oneOf ?? []).filter(isSchema);

function Members({ schema }: { schema: Schema }): ReactNode {
  const inner = [...optionsOf(schema), schema.items, schema.additionalProperties].filter(isSchema);
  const members = Object.entries(schema.properties ?? {});
  // biome-ignore lint/suspicious/noArrayIndexKey: the options of one schema, which never move
  if (members.length === 0) return inner.map((each, i) => <Members key={i} schema={each} />);
  return (
    <ul className="my-1 grid grid-cols-1 gap-1 border-l pl-3">
      {members.map(
        ([name, member]) =>
          isSchema(member) && (
            <li key={name}>
              <span className="verbatim font-medium">{name}</span>{" "}
              <span className="text-muted text-xs">
                <Type schema={member} />
                {schema.required?.includes(name) && ", required"}
              </span>{" "}
              {member.description}
              <Members schema={member} />
            </li>
          ),
      )}
    </ul>
  );
}

function Type({ schema }: { schema: Schema }): ReactNode {
  const name = (schema.$ref ?? (isSchema(schema.items) ? schema.items.$ref : undefined))?.split("/").at(-1);
  if (!name) return spell(schema);
  return (
    <a href={`#${name}`} className="link">
      {name}
      {schema.items && " list"}
    </a>
  );
}

function spell(schema: Schema): string {
  const values = schema.enum ?? (schema.const === undefined ? [] : [schema.const]);
  const kinds = [...values.map((value) => JSON.stringify(value)), ...optionsOf(schema).map(spell)];
  return [...new Set(kinds.length > 0 ? kinds : [schema.type ?? "any JSON"].flat())].join(" | ");
}
