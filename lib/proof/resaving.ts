import type { Entry } from "@/lib/chap/link";

const OUR_TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/;

/** Notices the marks of a program that changed a file's text in saving it. They explain a break, and excuse none. */
export class Resaving {
  #first: { seq: number; how: string } | undefined;

  add({ seq, arrived, envelope }: Entry): void {
    if (this.#first) return;
    if (!OUR_TIME.test(arrived)) this.#first = { seq, how: "respelled its time" };
    else if (envelope !== envelope.normalize("NFC")) this.#first = { seq, how: "decomposed its accents" };
  }

  hintFor(seq: number | null): string {
    if (this.#first?.seq !== seq) return "";
    return ` A program that saved this file again may have ${this.#first.how}: verify the original download.`;
  }
}
