import { describe, expect, test } from "vitest";
import { call, createTestWorkspace } from "@/test/workspace";

const rationale = "Above the limit";

test("approve, edit and deny come back as Pydantic AI's results, and only when all are decided", async () => {
  const ws = await createTestWorkspace();
  const approvals = ["c1", "c2", "c3"].map((id) => call(undefined, id));
  const { id, reviews } = (await ws.agent.post("/requests", { approvals, calls: [call({}, "c4", "ask")] }))
    .body;
  const args = { amount: 50, to: "acct-7" };

  await ws.sam.decide(reviews[0], { decision: "approve" });
  await ws.sam.decide(reviews[1], { decision: "edit", args, rationale, tags: [" Limit ", "limit"] });
  await ws.kim.decide(reviews[2], { decision: "deny", rationale: "Unknown payee" });
  const waiting = (await ws.agent.get(`/requests/${id}`)).body;
  expect(waiting.status).toBe("pending");
  expect(waiting).not.toHaveProperty("results");

  await ws.kim.decide(reviews[3], { decision: "answer", result: "Use the blue one" });
  const { body } = await ws.agent.get(`/requests/${id}`);
  expect(body.reviews.map((review) => review.status)).toEqual(["approved", "edited", "denied", "answered"]);
  expect(body.results).toEqual({
    approvals: {
      c1: { kind: "tool-approved" },
      c2: { kind: "tool-approved", override_args: args },
      c3: { kind: "tool-denied", message: "Unknown payee" },
    },
    calls: { c4: { kind: "tool-return", return_value: "Use the blue one" } },
    metadata: {
      c1: { review_id: reviews[0].id, approver: ws.sam.participant },
      c2: {
        review_id: reviews[1].id,
        approver: ws.sam.participant,
        rationale,
        tags: ["limit"],
        intent_preserved: true,
      },
      c3: { review_id: reviews[2].id, approver: ws.kim.participant, rationale: "Unknown payee" },
      c4: { review_id: reviews[3].id, approver: ws.kim.participant },
    },
  });
  expect((await ws.envelopesOf(reviews[1])).at(-1)).toMatchObject({
    method: "decide.override",
    params: {
      from: ws.sam.participant,
      approved_artefact_digest: reviews[1].digest,
      diff: [{ op: "replace", path: "/args/amount", value: 50 }],
    },
  });
  expect((await ws.envelopesOf(reviews[3])).at(-1).params.diff).toEqual([
    { op: "add", path: "/result", value: "Use the blue one" },
  ]);
});

describe("an edit reaches the agent exactly", () => {
  test.each([
    [
      "digits",
      '{"id":2512292042121000001,"rate":0.10,"note":"a"}',
      '{"id":2512292042121000001,"rate":0.10,"note":"b"}',
      1,
    ],
    ["types", '{"n":1,"ok":false,"tags":["a"]}', '{"n":2,"ok":false,"tags":["a"]}', 1],
    ["a decimal for an integer", '{"amount":100}', '{"amount":49.990}', 2],
    ["a string for a decimal", '{"amount":49.99}', '{"amount":"49.99"}', 1],
    ["NUL", '{"s":"a\\u0000"}', '{"s":"b\\u0000"}', 1],
    ["constructor", '{"constructor":{"n":1}}', '{"constructor":{"n":2}}', 1],
    ["__proto__", '{"__proto__":{"n":1}}', '{"__proto__":{"n":2}}', 1],
    ["the order of keys", '{"sort":{"z":1,"a":-1},"limit":10}', '{"sort":{"z":1,"a":-1},"limit":5}', 1],
    ["no arguments at all", '{"force":true}', "{}", 1],
  ])("%s", async (_, before, after, operations) => {
    const ws = await createTestWorkspace();
    const review = await ws.submit(before);
    expect((await ws.sam.get(`/reviews/${review.id}`)).text).toContain(`"args":${before}`);

    const body = `{"decision":"edit","digest":"${review.digest}","rationale":"a\\u0000b","args":${after}}`;
    expect((await ws.sam.post(`/reviews/${review.id}/decision`, body)).body.status).toBe("edited");
    const request = await ws.agent.get(`/requests/${review.request_id}`);
    expect(request.text).toContain(`"override_args":${after}`);
    expect(request.body.results.metadata.c1.rationale).toBe("a\0b");
    expect((await ws.envelopesOf(review)).at(-1).params.diff).toHaveLength(operations);
  });
});

test("an edit that changes nothing is an approval, and needs no rationale", async () => {
  const ws = await createTestWorkspace();
  const review = await ws.submit({ a: 1, b: 2 });
  expect((await ws.sam.decide(review, { decision: "edit", args: { b: 2, a: 1 } })).body.status).toBe(
    "approved",
  );
  expect((await ws.envelopesOf(review)).at(-1).method).toBe("decide.approve");
});

test.each([
  ["no digest", { decision: "approve", digest: undefined }, "invalid_input"],
  ["another digest", { decision: "approve", digest: "sha256:0" }, "stale_digest"],
  ["a denial with a blank rationale", { decision: "deny", rationale: " \n" }, "invalid_input"],
  ["an edit with no rationale", { decision: "edit", args: {} }, "invalid_input"],
  ["an approval that carries arguments", { decision: "approve", args: { amount: 1 } }, "invalid_input"],
  ["an edit of the tool", { decision: "edit", args: {}, rationale, tool_name: "other" }, "invalid_input"],
  [
    "a body that names its decider",
    { decision: "approve", approver: "human:kim@example.org" },
    "invalid_input",
  ],
  ["an answer to a call that wants a decision", { decision: "answer", result: 1 }, "invalid_input"],
  [
    "an edit too large for an entry",
    { decision: "edit", args: { s: "x".repeat(2 ** 20) }, rationale },
    "too_large",
  ],
])("%s is refused, and the call stays open", async (_, decision, code) => {
  const ws = await createTestWorkspace();
  const review = await ws.submit();
  expect((await ws.sam.decide(review, decision)).body.code).toBe(code);
  expect(await ws.envelopesOf(review)).toHaveLength(2);
  expect((await ws.sam.decide(review, { decision: "approve" })).status).toBe(200);
});

test("a call submitted as not editable takes no edit", async () => {
  const ws = await createTestWorkspace();
  const review = await ws.submit(undefined, { editable: false });
  expect((await ws.sam.decide(review, { decision: "edit", args: {}, rationale })).body.code).toBe(
    "not_editable",
  );
});

test("a call that wants a result can only be answered or denied", async () => {
  const ws = await createTestWorkspace();
  const review = await ws.submit(undefined, { approvals: [], calls: [call()] });
  expect((await ws.sam.decide(review, { decision: "approve" })).status).toBe(422);
  expect((await ws.sam.decide(review, { decision: "edit", args: {}, rationale })).status).toBe(422);
  await ws.sam.decide(review, { decision: "deny", rationale });
  expect((await ws.results(review)).calls).toEqual({ c1: { kind: "model-retry", message: rationale } });
});

test("of decisions made at the same moment one stands, and the others learn whose", async () => {
  const ws = await createTestWorkspace();
  const review = await ws.submit();
  const people = [ws.sam, ws.kim, ws.lee];
  const answers = await Promise.all(
    people.map((person, i) => person.decide(review, { decision: i < 2 ? "approve" : "deny", rationale })),
  );
  const winner = people[answers.findIndex((answer) => answer.status === 200)].participant;
  const lost = { status: 409, detail: expect.stringContaining(winner.replace("human:", "")) };
  expect(answers.filter((answer) => answer.status !== 200).map((answer) => answer.body)).toMatchObject([
    lost,
    lost,
  ]);
  expect((await ws.envelopesOf(review)).slice(2)).toMatchObject([{ params: { from: winner } }]);
});

describe("the tool's schema", () => {
  const amount = { type: "integer", maximum: 500 };
  const transfer = {
    type: "object",
    properties: { amount, to: { type: "string" } },
    required: ["amount"],
    additionalProperties: false,
  };

  async function edit(parameters, before, args) {
    const ws = await createTestWorkspace();
    const review = await ws.submit(before, { tools: { transfer: { parameters } } });
    return (await ws.sam.decide(review, { decision: "edit", args, rationale })).body;
  }

  test.each([
    [{ amount: "50" }, /args\.amount: .*Expected "integer"/],
    [{ amount: 501 }, /args\.amount: 501 is greater than 500/],
    [{}, /required property "amount"/],
    [{ amount: 1, amuont: 1 }, /args\.amuont: The tool takes no such argument/],
  ])("refuses the edit %j", async (args, detail) => {
    expect(await edit(transfer, { amount: 100 }, args)).toMatchObject({
      status: 422,
      detail: expect.stringMatching(detail),
    });
  });

  test("is not held against a value that the model sent and the edit left alone", async () => {
    expect((await edit(transfer, { amount: "5", to: "a" }, { amount: "5", to: "b" })).status).toBe("edited");
    expect((await edit(transfer, { amount: "5" }, { amount: "6" })).status).toBe(422);
  });

  test("cannot stall the server", async () => {
    const backtracking = { properties: { to: { pattern: "^(a+)+$" } } };
    expect((await edit(backtracking, {}, { to: `${"a".repeat(80)}!` })).detail).toMatch(/takes too long/);
  });

  test.each([{ $ref: "other.json" }, { $ref: "#" }, { properties: { to: { pattern: "(?P<python>x)" } } }])(
    "blocks no edit when it cannot be read: %j",
    async (schema) => expect((await edit(schema, {}, { to: "b" })).status).toBe("edited"),
  );
});
