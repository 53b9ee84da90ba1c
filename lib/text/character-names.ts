const ranges: [first: number, names: string][] = [
  [0x00, "NULL"],
  [0x07, "BELL,BACKSPACE,TAB,LINE FEED,VERTICAL TAB,FORM FEED,CARRIAGE RETURN"],
  [0x1b, "ESCAPE"],
  [0x7f, "DELETE"],
  [0x85, "NEXT LINE"],
  [0xa0, "NO-BREAK SPACE"],
  [0xad, "SOFT HYPHEN"],
  [0x34f, "COMBINING GRAPHEME JOINER"],
  [0x61c, "ARABIC LETTER MARK"],
  [0x115f, "HANGUL CHOSEONG FILLER,HANGUL JUNGSEONG FILLER"],
  [0x180e, "MONGOLIAN VOWEL SEPARATOR"],
  [0x2000, "EN QUAD,EM QUAD,EN SPACE,EM SPACE,THREE-PER-EM SPACE,FOUR-PER-EM SPACE,SIX-PER-EM SPACE"],
  [0x2007, "FIGURE SPACE,PUNCTUATION SPACE,THIN SPACE,HAIR SPACE,ZERO WIDTH SPACE"],
  [0x200c, "ZERO WIDTH NON-JOINER,ZERO WIDTH JOINER,LEFT-TO-RIGHT MARK,RIGHT-TO-LEFT MARK"],
  [0x2028, "LINE SEPARATOR,PARAGRAPH SEPARATOR,LEFT-TO-RIGHT EMBEDDING,RIGHT-TO-LEFT EMBEDDING"],
  [0x202c, "POP DIRECTIONAL FORMATTING,LEFT-TO-RIGHT OVERRIDE,RIGHT-TO-LEFT OVERRIDE,NARROW NO-BREAK SPACE"],
  [0x205f, "MEDIUM MATHEMATICAL SPACE,WORD JOINER,FUNCTION APPLICATION,INVISIBLE TIMES"],
  [0x2063, "INVISIBLE SEPARATOR,INVISIBLE PLUS"],
  [0x2066, "LEFT-TO-RIGHT ISOLATE,RIGHT-TO-LEFT ISOLATE,FIRST STRONG ISOLATE,POP DIRECTIONAL ISOLATE"],
  [0x2800, "BRAILLE PATTERN BLANK"],
  [0x3000, "IDEOGRAPHIC SPACE"],
  [0x3164, "HANGUL FILLER"],
  [0xfeff, "ZERO WIDTH NO-BREAK SPACE"],
];

const NAMES = new Map(
  ranges.flatMap(([first, names]) => names.split(",").map((name, i) => [first + i, name] as const)),
);

/** The whole list of names would outweigh the page, so a rarer character goes by its class. */
const CLASSES: [RegExp, string][] = [
  [/\p{Variation_Selector}/u, "VARIATION SELECTOR"],
  [/[\u{e0000}-\u{e007f}]/u, "TAG CHARACTER"],
  [/\p{Cc}/u, "CONTROL CHARACTER"],
  [/\p{Co}/u, "PRIVATE USE"],
  [/\p{Cn}/u, "UNASSIGNED"],
  [/\p{Zs}/u, "SPACE"],
  [/[\uff10-\uff5a]/u, "FULL-WIDTH"],
  [/[\u{1d400}-\u{1d7ff}]/u, "MATHEMATICAL"],
  [/[\u2100-\u217f]/u, "LETTERLIKE"],
  [/\p{Script=Cyrillic}/u, "CYRILLIC"],
  [/\p{Script=Greek}/u, "GREEK"],
  [/\p{Default_Ignorable_Code_Point}|\p{Cf}/u, "INVISIBLE"],
];

export function codePointOf(character: string): string {
  return `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;
}

export function classOf(characters: string): string {
  return CLASSES.find(([members]) => members.test(characters))?.[1] ?? "OTHER SCRIPT";
}

export function nameOfCharacter(character: string): string {
  return `${codePointOf(character)} ${NAMES.get(character.codePointAt(0) ?? -1) ?? classOf(character)}`;
}
