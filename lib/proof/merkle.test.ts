import { createPublicKey } from "node:crypto";
import { verifyCheckpoint } from "@sigstore/verify/dist/tlog/checkpoint.js";
import { verifyMerkleInclusion } from "@sigstore/verify/dist/tlog/merkle.js";
import fc from "fast-check";
import { expect, test } from "vitest";
import { canonicalize } from "@/lib/chap/canonical";
import { sha256 as browserSha256 } from "@/lib/chap/sha256.browser";
import { sha256 } from "@/lib/chap/sha256.node";
import "@/test/arbitraries";
import { KEY, OTHER_KEY } from "@/test/chains";
import { openCheckpoint } from "./checkpoint";
import { leafHash, leafOf, provesConsistency, provesInclusion } from "./merkle";
import { TiledTree } from "./tiles";

// Past 256 × 256, so that there are three levels of tiles. It grows in steps, as a signer's does.
const SIZE = 66_000;
const tiles = new Map();
const open = () => new TiledTree(async (level, index) => tiles.get(`${level}/${index}`));
const heads = [];
for (const size of [1, 2, 3, 7, 8, 255, 256, 257, 512, 1000, 65_535, 65_536, 65_537, SIZE]) {
  const { tree, changedTiles } = await open().resume(heads.at(-1)?.size ?? 0);
  while (tree.size < size) tree.append(leafHash(`leaf ${tree.size}`));
  for (const { level, index, hashes } of changedTiles()) tiles.set(`${level}/${index}`, hashes);
  heads.push({ size, root: tree.root });
}
const tree = open();
const bytes = (hex) => Buffer.from(hex, "hex");
const spoilt = (proof) => [...proof.map((_, i) => proof.with(i, leafHash("x"))), [...proof, leafHash("x")]];

test("Sigstore's RFC 6962 verifier accepts our roots and inclusion proofs, and ours refuses spoilt ones", () =>
  fc.assert(
    fc.asyncProperty(fc.constantFrom(...heads), fc.nat(), async (head, pick) => {
      const index = pick % head.size;
      const proof = await tree.inclusionProof(index, head.size);
      verifyMerkleInclusion(
        {
          canonicalizedBody: Buffer.from(`leaf ${index}`),
          inclusionProof: { logIndex: index, hashes: proof.map(bytes) },
        },
        { logSize: head.size, logHash: bytes(head.root) },
      );
      const leaf = leafHash(`leaf ${index}`);
      expect(provesInclusion(proof, index, leaf, head)).toBe(true);
      expect(provesInclusion(proof, index + 1, leaf, head)).toBe(false);
      expect(spoilt(proof).some((each) => provesInclusion(each, index, leaf, head))).toBe(false);
    }),
    { numRuns: 150 },
  ));

test("a consistency proof holds from each size to each later one, and for no other root", async () => {
  for (const [i, old] of heads.entries()) {
    for (const head of heads.slice(i)) {
      const proof = await tree.consistencyProof(old.size, head.size);
      expect(provesConsistency(proof, old, head)).toBe(true);
      expect(provesConsistency(proof, { ...old, root: leafHash("x") }, head)).toBe(false);
      expect(spoilt(proof).some((each) => provesConsistency(each, old, head))).toBe(false);
    }
  }
});

test("a leaf is canonical JSON, and hashes alike in Node and the browser", () =>
  fc.assert(
    fc.property(fc.string({ unit: "binary" }), fc.nat(), fc.nat(400), (text, seq, times) => {
      const leaf = canonicalize({ seq, arrived: text, recorded_by: text, hash: "sha256:00" });
      expect(leafOf({ seq, arrived: text, recordedBy: text }, "sha256:00")).toBe(leafHash(leaf));
      expect(browserSha256(leaf.repeat(times))).toBe(sha256(leaf.repeat(times)));
    }),
    { numRuns: 100 },
  ));

test("Sigstore's signed-note reader accepts our checkpoint", () => {
  const [, name, id, key] = KEY.verifierKey.match(/^(.+?)\+(.+?)\+(.+)$/);
  const x = Buffer.from(key, "base64").subarray(1).toString("base64url");
  const publicKey = createPublicKey({ format: "jwk", key: { kty: "OKP", crv: "Ed25519", x } });
  const entry = { inclusionProof: { checkpoint: { envelope: KEY.sign(heads.at(-1)) } } };
  expect(verifyCheckpoint(entry, [{ logID: bytes(id), baseURL: name, publicKey }])).toMatchObject({
    origin: "countersign/wsp_test",
    logSize: BigInt(SIZE),
    logHash: bytes(heads.at(-1).root),
  });
});

test("a checkpoint opens with its own key only, beside other signatures, and not once it is changed", () => {
  const note = KEY.sign(heads[3]);
  const cosigned = `${note}${OTHER_KEY.sign(heads[3]).split("\n\n")[1]}`;
  expect(openCheckpoint(cosigned, KEY.verifierKey)).toMatchObject(heads[3]);
  expect(openCheckpoint(note, OTHER_KEY.verifierKey)).toBeUndefined();
  for (let at = 0; at < note.length - 1; at++) {
    const changed = `${note.slice(0, at)}${note[at] === "8" ? "9" : "8"}${note.slice(at + 1)}`;
    expect(openCheckpoint(changed, KEY.verifierKey)).toBeUndefined();
  }
});
