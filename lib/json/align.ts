import { create } from "jsondiffpatch";

/** A run of `before` that gave way to a run of `after`. Ends are exclusive; either run may be empty. */
export interface Gap {
  beforeStart: number;
  beforeEnd: number;
  afterStart: number;
  afterEnd: number;
}

/** jsondiffpatch compares every pair of items, so it gets only this many pairs at a time. */
const MAX_PAIRS = 4096;
/** Once this many items and pairs are looked at, what is left counts as replaced: coarser, but still true. */
const MAX_WORK = 300_000;

const differ = create({ arrays: { detectMove: false } });

/** Lines up two sequences and returns where they differ, in order. */
export function align(before: readonly string[], after: readonly string[]): Gap[] {
  const gaps: Gap[] = [];
  let work = 0;

  const record = (gap: Gap): void => {
    const last = gaps.at(-1);
    if (last?.beforeEnd !== gap.beforeStart || last.afterEnd !== gap.afterStart) gaps.push(gap);
    else Object.assign(last, { beforeEnd: gap.beforeEnd, afterEnd: gap.afterEnd });
  };

  const compare = ({ beforeStart, beforeEnd, afterStart, afterEnd }: Gap): void => {
    while (beforeStart < beforeEnd && afterStart < afterEnd && before[beforeStart] === after[afterStart]) {
      beforeStart++;
      afterStart++;
    }
    while (
      beforeStart < beforeEnd &&
      afterStart < afterEnd &&
      before[beforeEnd - 1] === after[afterEnd - 1]
    ) {
      beforeEnd--;
      afterEnd--;
    }
    const left = before.slice(beforeStart, beforeEnd);
    const right = after.slice(afterStart, afterEnd);
    const pairs = left.length * right.length;
    work += pairs > MAX_PAIRS ? left.length + right.length : pairs;

    if (work > MAX_WORK || !overlap(left, right)) {
      if (left.length + right.length > 0) record({ beforeStart, beforeEnd, afterStart, afterEnd });
    } else if (pairs > MAX_PAIRS) {
      const [i, j] = splitPoint(left, right);
      compare({ beforeStart, beforeEnd: beforeStart + i, afterStart, afterEnd: afterStart + j });
      compare({ beforeStart: beforeStart + i, beforeEnd, afterStart: afterStart + j, afterEnd });
    } else {
      // In an array's delta, "_3" removes the old item 3 and "3" adds the new item 3.
      const delta = differ.diff(left, right) as object;
      for (let i = 0, j = 0; i < left.length || j < right.length; i++, j++) {
        const start = { beforeStart: beforeStart + i, afterStart: afterStart + j };
        while (`_${i}` in delta) i++;
        while (j in delta) j++;
        const gap = { ...start, beforeEnd: beforeStart + i, afterEnd: afterStart + j };
        if (gap.beforeEnd > gap.beforeStart || gap.afterEnd > gap.afterStart) record(gap);
      }
    }
  };

  compare({ beforeStart: 0, beforeEnd: before.length, afterStart: 0, afterEnd: after.length });
  return gaps;
}

function overlap(left: readonly string[], right: readonly string[]): boolean {
  const inRight = new Set(right);
  return left.some((item) => inRight.has(item));
}

/** Where to cut both sides: at an item near the middle that `right` holds just once, or else in half. */
function splitPoint(left: readonly string[], right: readonly string[]): [number, number] {
  const places = new Map<string | undefined, number>();
  right.forEach((item, j) => void places.set(item, places.has(item) ? -1 : j));
  const middle = left.length >> 1;
  for (let i = middle; i > 0 && i < left.length * 0.75; i++) {
    const j = places.get(left[i]) ?? -1;
    if (j >= 0) return [i, j];
  }
  return [middle, right.length >> 1];
}
