// Text that is to be approved, shown so that nothing in it can hide or pass for something else.
import type { ComponentChildren } from "preact";
import { counted } from "../state/values";
import type { Exhibit } from "../wire";
import { Markdown } from "./Markdown";

// Whatever draws nothing, turns text around, or looks like a space and is none.
const INVISIBLE = /((?![\t\n ])[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}])/u;
const WORDS_KEPT_WHOLE_UP_TO = 20_000;

function unmasked(text: string): ComponentChildren {
  return text.split(INVISIBLE).map((part, index) => {
    if (index % 2 === 0) return part;
    const code = part.codePointAt(0)!.toString(16).toUpperCase().padStart(4, "0");
    return <mark title="A character that can't be seen">U+{code}</mark>;
  });
}

interface Line {
  text: ComponentChildren;
  number?: number;
  kind?: "added" | "removed" | "header";
}

/** A row wraps between words, and not at the dashes of `--force`. */
function commandLines(command: string): Line[] {
  const word = (part: string) =>
    part.trim() ? <span class="word">{unmasked(part)}</span> : unmasked(part);
  return command.split("\n").map((line, index) => ({
    number: index + 1,
    text: command.length > WORDS_KEPT_WHOLE_UP_TO ? unmasked(line) : line.split(/( +)/).map(word),
  }));
}

const linesOf = (text: string) => text.replace(/\r?\n$/, "").split(/\r?\n/);

const codeLines = (code: string): Line[] =>
  linesOf(code).map((line, index) => ({ number: index + 1, text: unmasked(line) }));

/** A unified diff, or a patch of Codex. A removed line that begins with "-- " is no header. */
function diffLines(diff: string): Line[] {
  const lines = linesOf(diff);
  const namesFiles = (at: number) =>
    ["--- ", "+++ ", "@@"].every((start, step) => lines[at + step]?.startsWith(start));
  let next: number | undefined;
  return lines.map((line, index) => {
    const text = unmasked(line);
    if (/^(@@|\*\*\* |\\ )/.test(line) || namesFiles(index) || namesFiles(index - 1)) {
      next = Number(line.match(/^@@ -\S+ \+(\d+)/)?.[1]) || undefined;
      return { text, kind: "header" };
    }
    if (line[0] === "-") return { text, kind: "removed" };
    return { text, kind: line[0] === "+" ? "added" : undefined, number: next && next++ };
  });
}

const LINES_OF = { command: commandLines, code: codeLines, diff: diffLines };

export function ExhibitView({ kind, text, caption }: Exhibit) {
  if (kind === "markdown") {
    return (
      <figure class="exhibit">
        {caption && <figcaption dir="auto">{unmasked(caption)}</figcaption>}
        <Markdown text={text} />
      </figure>
    );
  }
  const repeatsCaption = kind === "diff" && text.startsWith(`--- ${caption}\n+++ ${caption}\n@@`);
  const lines = LINES_OF[kind](text).slice(repeatsCaption ? 2 : 0);
  const count = (wanted: Line["kind"]) => lines.filter((line) => line.kind === wanted).length;
  return (
    <figure class="exhibit" data-kind={kind}>
      {(caption || lines.length > 1) && (
        <figcaption>
          <span dir="auto">{caption && unmasked(caption)}</span>
          {kind === "diff" ? (
            <span class="size">
              <ins>+{count("added")}</ins> <del>−{count("removed")}</del>
            </span>
          ) : (
            <span class="size">{counted(lines.length, "line")}</span>
          )}
        </figcaption>
      )}
      <div class="lines" tabIndex={kind === "command" ? undefined : 0}>
        {lines.map((line) => (
          <div data-kind={line.kind} data-number={line.number}>
            {line.text}
          </div>
        ))}
      </div>
    </figure>
  );
}
