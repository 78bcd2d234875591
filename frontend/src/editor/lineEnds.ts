// Editors know only "\n". A text keeps the line ends that it came with.

export const withNewlines = (text: string) => text.replace(/\r\n?/g, "\n");

export const lineEndOf = (text: string) => text.match(/\r\n?|\n/)?.[0] ?? "\n";

/** `typed`, with the line ends that `before` has around the one stretch where they differ. */
export function keepLineEnds(before: string, typed: string): string {
  if (!before.includes("\r")) return typed;
  const parts = before.split(/(\r\n?|\n)/);
  const old = parts.filter((_, index) => index % 2 === 0);
  const ends = parts.filter((_, index) => index % 2 === 1);
  const lines = typed.split("\n");
  const shared = Math.min(old.length, lines.length) - 1;
  let head = 0;
  while (head < shared && old[head] === lines[head]) head++;
  const endOf = (index: number) => {
    if (index < head) return ends[index];
    const fromEnd = index - lines.length + old.length;
    return fromEnd >= head ? ends[fromEnd] : ends[0];
  };
  return lines
    .map((line, index) => (index < lines.length - 1 ? line + endOf(index) : line))
    .join("");
}
