import { ANY_TERM } from "@/lib/db/memories";
import type { WeighedQuery } from "./weigh-query";

/** A prompt names what is to be done far more often than why it was once refused. */
const RATIONALE_SHARE = 0.3;
/** For a term that has the same neighbour as in the query, as the parts of a name do. */
const PHRASE_BONUS = 2;
/** What is left of a term's weight for each memory already picked that holds it. */
const REPEAT_SHARE = 0.7;
/** A memory of this many terms scores half of what a short one would. */
const LONG = 100;

export interface Candidate {
  id: number;
  terms: string[];
  isPrecedent: boolean;
}

/**
 * The best candidates, in order, the newer of two that match alike. Each pick lessens the terms that it
 * matched, so that the many memories of one topic leave room for a prompt's others. What the agent said
 * itself takes over half of the places only if no precedent wants them.
 */
export function pickBest(
  query: WeighedQuery,
  candidates: Candidate[],
  limit: number,
): { id: number; score: number }[] {
  const worth = new Map<string, number>();
  let left = candidates
    .map(({ terms, ...each }) => ({ ...each, matches: matchesOf(query, terms), score: 0 }))
    .filter(({ matches }) => matches.length > 0);
  const picked: typeof left = [];

  while (picked.length < limit) {
    for (const each of left) {
      each.score = each.matches.reduce((score, [term, weight]) => score + weight * (worth.get(term) ?? 1), 0);
    }
    left.sort((a, b) => b.score - a.score || b.id - a.id);
    const agentHasHadItsShare = picked.filter((each) => !each.isPrecedent).length >= limit / 2;
    const best = (agentHasHadItsShare && left.find((each) => each.isPrecedent)) || left[0];
    if (!best) break;
    picked.push(best);
    for (const [term] of best.matches) worth.set(term, (worth.get(term) ?? 1) * REPEAT_SHARE);
    left = left.filter((each) => each !== best);
  }
  return picked.sort((a, b) => b.score - a.score);
}

function matchesOf(
  { terms: wanted, pairs }: WeighedQuery,
  terms: string[],
): [term: string, weight: number][] {
  const [subjectEnd, brevity] = [terms.indexOf(ANY_TERM), LONG / (LONG + terms.length)];
  const matches = new Map<string, number>();
  terms.forEach((term, i) => {
    const found = wanted.get(term);
    if (!found) return;
    const inPhrase = pairs.has(`${terms[i - 1]} ${term}`) || pairs.has(`${term} ${terms[i + 1]}`);
    const weight =
      found.weight * brevity * (i < subjectEnd ? 1 : RATIONALE_SHARE) * (inPhrase ? PHRASE_BONUS : 1);
    // One word of the query counts once, however many of its synonyms the memory holds.
    matches.set(found.standsFor, Math.max(weight, matches.get(found.standsFor) ?? 0));
  });
  return [...matches];
}
