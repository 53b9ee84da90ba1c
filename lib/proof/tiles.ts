// A tree is stored as in C2SP's tlog-tiles: every eighth level of nodes, 256 to a tile.
import { bytesToHex, hexToBytes } from "@noble/hashes/utils.js";
import { consistencySpans, inclusionSpans, rootOf, type Span, Tree } from "./merkle";

const TILE_HEIGHT = 8;
export const TILE_WIDTH = 2 ** TILE_HEIGHT;

export interface Tile {
  level: number;
  index: number;
  hashes: Uint8Array;
}

export function hashesIn(tile: Uint8Array): string[] {
  return bytesToHex(tile).match(/.{64}/g) ?? [];
}

/** Reads a stored tree. Tiles prove nothing themselves: lost or changed ones give proofs that fail. */
export class TiledTree {
  readonly #tiles = new Map<string, Promise<string[]>>();

  constructor(private readonly load: (level: number, index: number) => Promise<Uint8Array | undefined>) {}

  inclusionProof(index: number, size: number): Promise<string[]> {
    return Promise.all(inclusionSpans(index, size).map((span) => this.#hashOf(span)));
  }

  consistencyProof(oldSize: number, size: number): Promise<string[]> {
    return Promise.all(consistencySpans(oldSize, size).map((span) => this.#hashOf(span)));
  }

  /** The tree as it was at `size`, ready to grow, and a way to collect the tiles that growing changes. */
  async resume(size: number): Promise<{ tree: Tree; changedTiles(): Tile[] }> {
    const open: { index: number; hashes: string[] }[] = [];
    for (let nodes = size; nodes > 0; nodes = Math.floor(nodes / TILE_WIDTH)) {
      const index = Math.floor(nodes / TILE_WIDTH);
      open.push({ index, hashes: (await this.#tile(open.length, index)).slice(0, nodes % TILE_WIDTH) });
    }
    const full: Tile[] = [];
    const pack = ({ index, hashes }: (typeof open)[number], level: number): Tile => ({
      level,
      index,
      hashes: hexToBytes(hashes.join("")),
    });
    const tree = new Tree(size, await this.#peaksOf([0, size]), (height, hash) => {
      if (height % TILE_HEIGHT !== 0) return;
      const level = height / TILE_HEIGHT;
      open[level] ??= { index: 0, hashes: [] };
      const tile = open[level];
      if (tile.hashes.push(hash) < TILE_WIDTH) return;
      full.push(pack(tile, level));
      open[level] = { index: tile.index + 1, hashes: [] };
    });
    return { tree, changedTiles: () => [...full, ...open.map(pack)] };
  }

  async #hashOf(span: Span): Promise<string> {
    return new Tree(span[1] - span[0], await this.#peaksOf(span)).root;
  }

  async #peaksOf([start, end]: Span): Promise<string[]> {
    if (start === end) return [];
    let height = 0;
    while (2 ** (height + 1) <= end - start) height++;
    const level = Math.floor(height / TILE_HEIGHT);
    const first = start / TILE_WIDTH ** level;
    const tile = await this.#tile(level, Math.floor(first / TILE_WIDTH));
    const offset = first % TILE_WIDTH;
    const peak = rootOf(tile.slice(offset, offset + 2 ** (height % TILE_HEIGHT)));
    return [peak, ...(await this.#peaksOf([start + 2 ** height, end]))];
  }

  #tile(level: number, index: number): Promise<string[]> {
    const id = `${level}/${index}`;
    const tile =
      this.#tiles.get(id) ?? this.load(level, index).then((bytes) => (bytes ? hashesIn(bytes) : []));
    this.#tiles.set(id, tile);
    return tile;
  }
}
