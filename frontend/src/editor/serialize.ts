// Editor nodes to Markdown, in one regular spelling.
import { MarkdownSerializer, defaultMarkdownSerializer as usual } from "prosemirror-markdown";
import type { Node } from "prosemirror-model";
import { meaningOf } from "./parse";
import { schema } from "./schema";

// Nodes never change, so a keystroke costs only the nodes on the way to it.
const written = new WeakMap<Node, string>();

export function serialize(node: Node): string {
  if (!written.has(node)) written.set(node, write(node));
  return written.get(node)!;
}

function write(node: Node): string {
  switch (node.type.name) {
    case "heading":
      return `${"#".repeat(node.attrs.level)} ${inline(node)}`;
    case "blockquote":
      return joinBlocks(node, false).replace(/^(?=(.?))/gm, (_, first) => (first ? "> " : ">"));
    case "rule":
      return "***";
    case "raw":
      return node.textContent;
    case "code_block":
      return fenced(node);
    case "bullet_list":
    case "ordered_list":
      return list(node);
    case "table":
      return table(node);
    case "table_cell":
      return inline(node).replaceAll("|", "\\|");
    default:
      return inline(node);
  }
}

function joinBlocks(parent: Node, tight: boolean): string {
  const blocks = parent.children.filter(serialize);
  // Only a list or a fence can follow a line directly and still be a block of its own.
  const gapBefore = (node: Node) =>
    tight && /_list$|^code_block$/.test(node.type.name) ? "\n" : "\n\n";
  return blocks.map((node, index) => (index ? gapBefore(node) : "") + serialize(node)).join("");
}

function fenced({ attrs, textContent }: Node): string {
  let fence: string = attrs.fence;
  while (textContent.includes(fence)) fence += fence[0];
  return `${fence}${attrs.info}\n${textContent}\n${fence}`;
}

function list({ type, attrs, children }: Node): string {
  const items = children.map((item, index) => {
    const marker =
      (type.name === "ordered_list" ? attrs.start + index * attrs.step : "") + attrs.marker;
    const body = joinBlocks(item, attrs.tight).replace(
      /\n(?=.)/g,
      `\n ${" ".repeat(marker.length)}`,
    );
    return body ? `${marker} ${body}` : marker;
  });
  return items.join(attrs.tight ? "\n" : "\n\n");
}

const RULES: Record<string, string> = { "": "---", left: ":--", center: ":-:", right: "--:" };

function table({ children: rows }: Node): string {
  const width = Math.max(...rows.map((row) => row.childCount));
  const line = (row: Node, textOf: (cell: Node) => string, filler: string) => {
    const cells = Array.from({ length: width }, (_, index) => row.maybeChild(index));
    return `| ${cells.map((cell) => (cell ? textOf(cell) : filler)).join(" | ")} |`;
  };
  const lines = rows.map((row) => line(row, serialize, ""));
  return lines
    .toSpliced(
      1,
      0,
      line(rows[0], (cell) => RULES[cell.attrs.align], "---"),
    )
    .join("\n");
}

/** Escapes only where the text would otherwise mean something else, so `a_b * [c]` stays so. */
function inline(node: Node): string {
  const doc = schema.node("doc", null, asParagraph(node));
  const [safe, bare] = [true, false].map((escape) => {
    const done: string[] = [];
    const rest = inlineWriter(escape, done).serialize(doc);
    return (done.join("") + rest).replace(/^[ \t]+|[ \t]+$/g, "");
  });
  return safe === bare || meaningOf(safe) === meaningOf(bare) ? bare : safe;
}

const asParagraph = (node: Node) => schema.nodes.paragraph.create(null, node.content);

/** The library scans all its output at every mark, so what is finished moves to `done`. */
function inlineWriter(escape: boolean, done: string[]): MarkdownSerializer {
  return new MarkdownSerializer(
    {
      paragraph: (state, node) => state.renderInline(node),
      text(state, node, parent, index) {
        const output = state as unknown as { out: string };
        done.push(output.out);
        output.out = "";
        const startsLine = index === 0 || parent.child(index - 1).type.name === "line_break";
        // An address in angle brackets is taken as it stands.
        const literal = !escape || (state as { inAutolink?: boolean }).inAutolink;
        const text = startsLine ? node.text!.replace(/^[ \t]+/, "") : node.text!;
        state.write(literal ? text : escaped(state.esc(text, startsLine), startsLine));
      },
      image: usual.nodes.image,
      line_break(state, node, parent, index) {
        const last = parent.children.slice(index).every((next) => next.type === node.type);
        if (!last) state.write(node.attrs.hard ? "\\\n" : "\n");
      },
    },
    {
      ...usual.marks,
      link: { ...usual.marks.link, close: closeLink },
      strike: { open: "~~", close: "~~", mixable: true, expelEnclosingWhitespace: true },
      html: { open: "", close: "", escape: false },
    },
    { hardBreakNodeName: "line_break", escapeExtraCharacters: /<(?=[a-z/!?])|&(?=#?\w+;)/gi },
  );
}

/** Line starts that prosemirror-markdown lets through: "1)" and a heading's underline. */
function escaped(text: string, startsLine: boolean): string {
  return startsLine ? text.replace(/^(\d+)\)(?= )/, "$1\\)").replace(/^=/, "\\=") : text;
}

const closeLink: (typeof usual.marks)[string]["close"] = (state, mark, parent, index) => {
  const { href } = mark.attrs;
  const bracketed = /\s/.test(href) ? `<${href.replace(/[<>]/g, "\\$&")}>` : href;
  const link = mark.type.create({ ...mark.attrs, href: bracketed });
  const { close } = usual.marks.link;
  return typeof close === "string" ? close : close(state, link, parent, index);
};
