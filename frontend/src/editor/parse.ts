// Markdown to editor nodes, one top-level block at a time, each with the text that it came from.
import MarkdownIt from "markdown-it";
import type Token from "markdown-it/lib/token.mjs";
import { MarkdownParser, type ParseSpec } from "prosemirror-markdown";
import type { Node } from "prosemirror-model";
import { withNewlines } from "./lineEnds";
import { schema } from "./schema";

const DEEPEST = 40; // well before markdown-it starts to leave content out
const FRONT_MATTER = /^---\n[\w-]+:[^]*?\n---(?=\n|$)/;

const markdown = new MarkdownIt({ html: true });
markdown.normalizeLink = markdown.normalizeLinkText = (url) => url;

/** The link definitions of a whole text, which a block needs when it is read alone. */
export interface Definitions {
  references?: object;
}

export interface Block {
  node: Node;
  source: string;
  gapBefore: string;
}

/** Equal for two spellings of the same content. It is compared, and never put in the page. */
export function meaningOf(text: string, known: Definitions = {}): string {
  return markdown.render(text, extending(known));
}

const extending = ({ references }: Definitions): Definitions => ({
  references: Object.create(references ?? null),
});

export function parse(text: string, known: Definitions = {}) {
  const definitions = extending(known);
  const lines = text.split(/(?<=\n|\r(?!\n))/);
  const blocks: Block[] = [];
  let [gap, done] = ["", 0];

  function take(end: number, tokens?: Token[]) {
    const isBlank = (index: number) => /^\ufeff?[ \t\r\n]*$/.test(lines[index] ?? "");
    while (done < end && isBlank(done)) gap += lines[done++] ?? "";
    while (end > done && isBlank(end - 1)) end--;
    if (end <= done) return;
    const whole = lines.slice(done, end).join("");
    const source = whole.replace(/(\r\n?|\n)$/, "");
    blocks.push({ node: nodeOf(source, tokens), source, gapBefore: gap });
    [gap, done] = [whole.slice(source.length), end];
  }

  const body = withNewlines(text).replace(/^\ufeff/, "");
  const frontMatter = body.match(FRONT_MATTER)?.[0] ?? "";
  if (frontMatter) take(frontMatter.split("\n").length);
  const rest = frontMatter.replace(/[^\n]/g, "") + body.slice(frontMatter.length);
  for (const tokens of topLevel(markdown.parse(rest, definitions))) {
    const [start, end] = tokens[0].map!;
    take(start); // link definitions give no tokens
    take(end, tokens);
  }
  take(lines.length);
  return { blocks, tail: gap + lines.slice(done).join(""), definitions };
}

function* topLevel(tokens: Token[]): Generator<Token[]> {
  let start = 0;
  for (const [index, token] of tokens.entries()) {
    if (token.level > 0 || token.nesting === 1) continue;
    yield tokens.slice(start, index + 1);
    start = index + 1;
  }
}

let pending: Token[] = [];
const parser = new MarkdownParser(schema, { parse: () => pending } as never, specs());

/** A block that the editor can't hold whole is shown as it is written, so nothing is hidden. */
function nodeOf(source: string, tokens?: Token[]): Node {
  if (tokens?.every((token) => token.level < DEEPEST)) {
    pending = tokens;
    const node = parser.parse("").firstChild!;
    const texts = tokens.filter(({ type }) => /^(paragraph|heading|t[hd])_open$/.test(type));
    if (countTextblocks(node) >= texts.length && (!node.isTextblock || node.childCount))
      return node;
  }
  return schema.node("raw", null, schema.text(withNewlines(source)));
}

function specs(): Record<string, ParseSpec> {
  const cell: ParseSpec = {
    block: "table_cell",
    getAttrs: (token) => ({ align: token.attrGet("style")?.replace("text-align:", "") ?? "" }),
  };
  return {
    paragraph: { block: "paragraph" },
    heading: { block: "heading", getAttrs: (token) => ({ level: Number(token.tag[1]) }) },
    blockquote: { block: "blockquote" },
    hr: { node: "rule" },
    html_block: { block: "raw", noCloseToken: true },
    code_block: { block: "code_block" },
    fence: { block: "code_block", getAttrs: ({ info, markup }) => ({ info, fence: markup }) },
    bullet_list: { block: "bullet_list", getAttrs: listAttrs },
    ordered_list: { block: "ordered_list", getAttrs: listAttrs },
    list_item: { block: "list_item" },
    table: { block: "table" },
    thead: { ignore: true },
    tbody: { ignore: true },
    tr: { block: "table_row" },
    th: cell,
    td: cell,
    image: {
      node: "image",
      getAttrs: (token) => ({
        src: token.attrGet("src"),
        alt: token.content,
        title: token.attrGet("title"),
      }),
    },
    hardbreak: { node: "line_break" },
    softbreak: { node: "line_break", attrs: { hard: false } },
    link: {
      mark: "link",
      getAttrs: (token) => ({ href: token.attrGet("href"), title: token.attrGet("title") }),
    },
    em: { mark: "em" },
    strong: { mark: "strong" },
    s: { mark: "strike" },
    html_inline: { mark: "html", noCloseToken: true },
    code_inline: { mark: "code" },
  };
}

function listAttrs(list: Token, tokens: Token[], index: number) {
  const numbers: string[] = [];
  let tight = true;
  for (let at = index + 1; tokens[at].level > list.level; at++) {
    const { type, level, info, hidden } = tokens[at];
    if (type === "list_item_open" && level === list.level + 1) numbers.push(info);
    if (type === "paragraph_open" && level === list.level + 2) tight = hidden;
  }
  const step = numbers[0] === numbers[1] ? 0 : 1; // some number every item "1."
  return { marker: list.markup, tight, start: Number(numbers[0]), step };
}

function countTextblocks(node: Node): number {
  return node.isTextblock
    ? 1
    : node.children.reduce((sum, child) => sum + countTextblocks(child), 0);
}
