// Carries an edit over from the editor's spelling of a block to the author's.
import { DIFF_DELETE, DIFF_EQUAL, makeDiff } from "@sanity/diff-match-patch";

interface Change {
  from: number;
  to: number;
  text: string;
}

/** Line by line where the lines pair up, which is quicker and keeps a table's rows apart. */
export function respellingsOf(regular: string, source: string): Change[] {
  const [ours, theirs] = [regular.split("\n"), source.split("\n")];
  if (ours.length !== theirs.length) return changesBetween(regular, source);
  let at = 0;
  return ours.flatMap((line, index) => {
    const changes = changesBetween(line, theirs[index], at);
    at += line.length + 1;
    return changes;
  });
}

export function changesBetween(before: string, after: string, at = 0): Change[] {
  const changes: Change[] = [];
  for (const [kind, text] of makeDiff(before, after, { timeout: 2 })) {
    if (kind === DIFF_EQUAL) {
      at += text.length;
      continue;
    }
    if (changes.at(-1)?.to !== at) changes.push({ from: at, to: at, text: "" });
    const change = changes.at(-1)!;
    if (kind === DIFF_DELETE) change.to = at += text.length;
    else change.text += text;
  }
  return changes;
}

/**
 * Ways to combine `edits` with the author's `respellings`, likeliest first. Both are changes to
 * `regular`, the editor's spelling. The caller must check each result.
 */
export function* mergings(
  regular: string,
  respellings: Change[],
  edits: Change[],
): Generator<string> {
  yield* placings(regular, respellings, edits);
  // Failing that, only the edited lines lose their spelling.
  const lines = edits.map(({ from, to }) => ({
    from: from && regular.lastIndexOf("\n", from - 1) + 1,
    to: `${regular}\n`.indexOf("\n", to),
  }));
  const elsewhere = respellings.filter(({ from, to }) =>
    lines.every((line) => to < line.from || from > line.to),
  );
  yield* placings(regular, elsewhere, edits);
}

function applied(text: string, changes: Change[]): string {
  const parts = changes.map(
    (change, index) => text.slice(changes[index - 1]?.to ?? 0, change.from) + change.text,
  );
  return parts.join("") + text.slice(changes.at(-1)?.to ?? 0);
}

/** Where an edit touches a respelling, it may belong on either side of it. */
function* placings(regular: string, respellings: Change[], edits: Change[]): Generator<string> {
  const source = applied(regular, respellings);
  for (const [fromSide, toSide] of [
    [1, -1],
    [-1, -1],
    [1, 1],
    [-1, 1],
  ]) {
    let [merged, done] = ["", 0];
    for (const { from, to, text } of edits) {
      const end = Math.max(done, place(to, toSide, respellings));
      const start = Math.min(end, Math.max(done, place(from, fromSide, respellings)));
      merged += source.slice(done, start) + text;
      done = end;
    }
    yield merged + source.slice(done);
  }
}

/** Where an offset lies after `changes`: before (-1) or after (1) one that it can't be placed in. */
function place(offset: number, side: number, changes: Change[]): number {
  let shift = 0;
  for (const { from, to, text } of changes) {
    if (offset < from || (offset === from && to > from)) break;
    if (offset < to || offset === from) return from + shift + (side > 0 ? text.length : 0);
    shift += text.length - (to - from);
  }
  return offset + shift;
}
