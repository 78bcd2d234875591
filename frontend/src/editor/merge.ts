// Carries an edit over from the editor's spelling of a block to the author's.
import { DIFF_DELETE, DIFF_EQUAL, makeDiff } from "@sanity/diff-match-patch";

interface Change {
  from: number;
  to: number;
  text: string;
}

export function changesBetween(before: string, after: string): Change[] {
  const changes: Change[] = [];
  let at = 0;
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
 * Ways to apply `edits` to `source`, likeliest first. Both `edits` and `respellings` are changes
 * to the editor's spelling, and the latter turn it into `source`. Where an edit touches a
 * respelling, it may belong on either side of it, so the caller must check each result.
 */
export function* mergings(
  source: string,
  respellings: Change[],
  edits: Change[],
): Generator<string> {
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
