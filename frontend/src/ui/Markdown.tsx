// Markdown to be read. Raw HTML and images stay text, so nothing in it can load or run.
import type { SyntaxNode } from "@lezer/common";
import { h, type ComponentChildren } from "preact";
import { markdownParser } from "../editor/syntax";

const TAGS: Record<string, string> = {
  Paragraph: "p",
  Task: "p",
  Blockquote: "blockquote",
  BulletList: "ul",
  ListItem: "li",
  Emphasis: "em",
  StrongEmphasis: "strong",
  Strikethrough: "s",
  InlineCode: "code",
};
// What lies between the children of these is only indentation.
const CONTAINERS = /^(Document|Blockquote|\w+List|ListItem)$/;
const ENTITIES: Record<string, string> = { "&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"' };

export function Markdown({ text }: { text: string }) {
  const source = text.replace(/\r\n?/g, "\n");
  return (
    <div class="prose" dir="auto">
      {contentOf(markdownParser.parse(source).topNode, source)}
    </div>
  );
}

function contentOf(node: SyntaxNode, source: string, end = node.to): ComponentChildren[] {
  const parts: ComponentChildren[] = [];
  const hasText = !CONTAINERS.test(node.name);
  let at = node.from;
  for (let child = node.firstChild; child && child.from < end; child = child.nextSibling) {
    parts.push(hasText && source.slice(at, child.from), render(child, source));
    at = child.to;
  }
  return [...parts, hasText && source.slice(at, end)];
}

function render(node: SyntaxNode, source: string): ComponentChildren {
  const { name } = node;
  const textOf = ({ from, to }: SyntaxNode) => source.slice(from, to);
  if (name in TAGS) return h(TAGS[name], null, contentOf(node, source));
  if (name.endsWith("Mark")) return null;
  // The page and its fields have the first two levels.
  if (/Heading\d$/.test(name))
    return h(`h${Math.min(6, Number(name.at(-1)) + 2)}`, null, contentOf(node, source));
  switch (name) {
    case "OrderedList":
      return <ol start={parseInt(textOf(node))}>{contentOf(node, source)}</ol>;
    case "FencedCode":
    case "CodeBlock":
      return <pre>{node.getChildren("CodeText").map(textOf)}</pre>;
    case "HTMLBlock":
    case "CommentBlock":
    case "LinkReference":
      return <pre>{textOf(node)}</pre>;
    case "TaskMarker":
      return <input type="checkbox" checked={/x/i.test(textOf(node))} disabled aria-label="Done" />;
    case "Table":
      return table(node, source);
    case "Link":
      return link(node, source);
    case "URL":
      return anchor(textOf(node), textOf(node));
    case "HorizontalRule":
      return <hr />;
    case "HardBreak":
      return <br />;
    case "Escape":
      return textOf(node).slice(1);
    case "Entity":
      return ENTITIES[textOf(node)] ?? textOf(node);
    default:
      return textOf(node);
  }
}

function link(node: SyntaxNode, source: string): ComponentChildren {
  const close = node.getChildren("LinkMark")[1];
  const address = node.getChildren("URL").find(({ from }) => from > close.from);
  if (!address) return source.slice(node.from, node.to);
  return anchor(source.slice(address.from, address.to), contentOf(node, source, close.from));
}

function anchor(address: string, words: ComponentChildren) {
  if (!/^https?:\/\//i.test(address)) return <span title={address}>{words}</span>;
  return (
    <a href={address} title={address} target="_blank" rel="noreferrer">
      {words}
    </a>
  );
}

function table(node: SyntaxNode, source: string) {
  const row = (each: SyntaxNode, tag: string) => {
    const cells: ComponentChildren[] = [];
    for (let part = each.firstChild; part; part = part.nextSibling) {
      if (part.name === "TableCell") cells.push(contentOf(part, source));
      else if (part.prevSibling?.name === "TableDelimiter") cells.push(""); // which has no node
    }
    return <tr>{cells.map((cell) => h(tag, null, cell))}</tr>;
  };
  return (
    <table tabIndex={0}>
      <thead>{row(node.firstChild!, "th")}</thead>
      <tbody>{node.getChildren("TableRow").map((each) => row(each, "td"))}</tbody>
    </table>
  );
}
