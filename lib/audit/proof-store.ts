import { and, asc, between, eq } from "drizzle-orm";
import type { Queryable } from "@/lib/db/client";
import { incoming } from "@/lib/db/incoming";
import { signing, tiles } from "@/lib/db/schema";
import { hashesIn, TILE_WIDTH, type Tile, TiledTree } from "@/lib/proof/tiles";

export type Signing = typeof signing.$inferSelect;

const TILES_PER_QUERY = 32;

export async function readSigning(db: Queryable, workspace: string): Promise<Signing> {
  const [row] = await db.select().from(signing).where(eq(signing.workspace, workspace));
  return row ?? { workspace, revision: 0, checkpoint: null, alarm: null, clearing: null };
}

/** False, and nothing changed, if another server has written the row since it was read. */
export async function updateSigning(
  db: Queryable,
  read: Signing,
  changes: Partial<Signing>,
): Promise<boolean> {
  const row = { ...read, ...changes, revision: read.revision + 1 };
  const { count } = await db
    .insert(signing)
    .values(row)
    .onConflictDoUpdate({
      target: signing.workspace,
      set: row,
      setWhere: eq(signing.revision, read.revision),
    });
  return count === 1;
}

export function storedTree(db: Queryable, workspace: string): TiledTree {
  return new TiledTree(
    async (level, index) => (await readTiles(db, workspace, level, index, index))[0]?.hashes,
  );
}

export async function readLeaves(
  db: Queryable,
  workspace: string,
  { from = 0, to }: { from?: number; to: number },
): Promise<string[]> {
  const first = Math.floor(from / TILE_WIDTH);
  const page = await readTiles(db, workspace, 0, first, first + TILES_PER_QUERY - 1);
  return page
    .flatMap((tile) => hashesIn(tile.hashes))
    .slice(from % TILE_WIDTH, Math.max(0, to - first * TILE_WIDTH));
}

function readTiles(db: Queryable, workspace: string, level: number, first: number, last: number) {
  return db
    .select({ hashes: tiles.hashes })
    .from(tiles)
    .where(and(eq(tiles.workspace, workspace), eq(tiles.level, level), between(tiles.index, first, last)))
    .orderBy(asc(tiles.index));
}

export async function saveTiles(tx: Queryable, workspace: string, changed: Tile[]): Promise<void> {
  for (let start = 0; start < changed.length; start += TILES_PER_QUERY) {
    await tx
      .insert(tiles)
      .values(changed.slice(start, start + TILES_PER_QUERY).map((tile) => ({ workspace, ...tile })))
      .onConflictDoUpdate({ target: [tiles.workspace, tiles.level, tiles.index], set: incoming("hashes") });
  }
}
