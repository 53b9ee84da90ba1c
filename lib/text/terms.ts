import { stemmer } from "stemmer";

/** Scripts that put no spaces between words. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}ー`;
const TOKEN = new RegExp(String.raw`([${UNSPACED}]+)|\d+|(?:(?![${UNSPACED}])[\p{L}\p{M}])+`, "gu");
const MAX_TERM_LENGTH = 40;

const STOP_WORDS = new Set(
  `a about after again also am an and any are as at be because been before being both but by can could d did do does
  doing don for from had has have he her here hers hey hi him his how i if in into is it its just let ll m me my no
  nor not now of ok okay on once or our ours please pls re s she should so some such t than thank thanks that the their
  them then there these they this those to too us ve very was we were what when where which while who whom why will
  with would you your yours
  go going gone got hope know like lot much need one really sorry take think today want way well`.split(
    /\s+/,
  ),
);

/** What a text is searched by, in order: stems of words and of the parts of names, numbers, and pairs of Chinese characters. */
export function termsOf(text: string): string[] {
  const terms: string[] = [];
  for (const [token, unspaced] of fold(text).matchAll(TOKEN)) {
    if (unspaced) for (const pair of pairsOf([...unspaced])) terms.push(pair);
    else if (!STOP_WORDS.has(token)) terms.push(stemmer(token.slice(0, MAX_TERM_LENGTH).toWellFormed()));
  }
  return terms;
}

/** Parts `sendEmail`, joins `5,000`, and takes away case, accents and width. */
function fold(text: string): string {
  return text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]|(?<=\d),(?=\d{3}\b)/g, "")
    .replace(/(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/g, " ")
    .toLowerCase()
    .normalize("NFC");
}

function pairsOf(characters: string[]): string[] {
  return characters.length === 1 ? characters : characters.slice(1).map((next, i) => characters[i] + next);
}
