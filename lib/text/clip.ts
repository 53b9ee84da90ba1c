/** At most `length` UTF-16 units of the text, and an ellipsis if that is not all of it. */
export function clip(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length).toWellFormed()}…` : text;
}
