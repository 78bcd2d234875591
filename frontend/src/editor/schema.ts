// What the formatted view can hold. Nothing in it loads, navigates or runs.
import { Schema, type DOMOutputSpec, type NodeSpec } from "prosemirror-model";

/** `origin` numbers a top-level block of the loaded text, whose spelling it then keeps. */
function block(spec: NodeSpec, defaults: Record<string, unknown> = {}): NodeSpec {
  const attrs = Object.entries({ origin: null, ...defaults }).map(([name, value]) => [
    name,
    { default: value },
  ]);
  return { group: "block", ...spec, attrs: Object.fromEntries(attrs) };
}

const tag = (name: string, ...others: string[]) => ({
  parseDOM: [name, ...others].map((each) => ({ tag: each })),
  toDOM: (): DOMOutputSpec => [name, 0],
});

const verbatim = { content: "text*", marks: "", code: true, defining: true };

const nodes: Record<string, NodeSpec> = {
  doc: { content: "block+" },
  paragraph: block({ content: "inline*", ...tag("p"), toDOM: () => ["p", { dir: "auto" }, 0] }),
  heading: block(
    {
      content: "(text | image)*",
      defining: true,
      parseDOM: [1, 2, 3, 4, 5, 6].map((level) => ({ tag: `h${level}`, attrs: { level } })),
      toDOM: (node) => [`h${node.attrs.level}`, { dir: "auto" }, 0],
    },
    { level: 1 },
  ),
  blockquote: block({ content: "block+", defining: true, ...tag("blockquote") }),
  rule: block({ parseDOM: [{ tag: "hr" }], toDOM: () => ["hr"] }),
  // HTML, link definitions and front matter, shown and edited as they are written.
  raw: block({
    ...verbatim,
    parseDOM: [{ tag: "pre.raw", preserveWhitespace: "full" }],
    toDOM: () => ["pre", { class: "raw", spellcheck: "false" }, 0],
  }),
  code_block: block(
    {
      ...verbatim,
      parseDOM: [{ tag: "pre", preserveWhitespace: "full" }],
      toDOM: () => ["pre", { spellcheck: "false" }, ["code", 0]],
    },
    { info: "", fence: "```" },
  ),
  bullet_list: block({ content: "list_item+", ...tag("ul") }, { marker: "-", tight: true }),
  ordered_list: block(
    {
      content: "list_item+",
      ...tag("ol"),
      toDOM: (node) => ["ol", { start: node.attrs.start }, 0],
    },
    { marker: ".", tight: true, start: 1, step: 1 },
  ),
  list_item: { content: "paragraph block*", defining: true, ...tag("li") },
  table: block({
    content: "table_row+",
    isolating: true,
    ...tag("table"),
    toDOM: () => ["table", ["tbody", 0]],
  }),
  table_row: { content: "table_cell+", ...tag("tr") },
  table_cell: {
    content: "(text | image)*",
    isolating: true,
    attrs: { align: { default: "" } },
    ...tag("td", "th"),
    toDOM: (node) => ["td", { "data-align": node.attrs.align }, 0],
  },
  text: { group: "inline" },
  image: {
    group: "inline",
    inline: true,
    attrs: { src: {}, alt: { default: "" }, title: { default: null } },
    parseDOM: [
      {
        tag: "span[data-src]",
        getAttrs: ({ dataset }) => ({ src: dataset.src, alt: dataset.alt }),
      },
      {
        tag: "img[src^=http]",
        getAttrs: (img) => ({ src: img.getAttribute("src"), alt: img.getAttribute("alt") ?? "" }),
      },
    ],
    toDOM: ({ attrs: { src, alt } }) => [
      "span",
      { class: "image", title: src, "data-src": src, "data-alt": alt },
      `Image: ${alt || src}`,
    ],
  },
  line_break: {
    group: "inline",
    inline: true,
    selectable: false,
    linebreakReplacement: true,
    attrs: { hard: { default: true } },
    leafText: () => "\n",
    parseDOM: [{ tag: "br" }],
    toDOM: () => ["br"],
  },
};

export const schema = new Schema({
  nodes,
  marks: {
    link: {
      attrs: { href: {}, title: { default: null } },
      inclusive: false,
      parseDOM: [
        { tag: "a[href]", getAttrs: (a) => ({ href: a.getAttribute("href") }) },
        { tag: "span[data-href]", getAttrs: ({ dataset }) => ({ href: dataset.href }) },
      ],
      toDOM: ({ attrs: { href } }) => [
        "span",
        { class: "link", title: href, "data-href": href },
        0,
      ],
    },
    em: tag("em", "i"),
    strong: {
      ...tag("strong"),
      // Google Docs wraps all that it copies in a <b> of normal weight.
      parseDOM: [{ tag: "strong" }, { tag: "b:not([id^=docs-internal])" }],
    },
    strike: tag("s", "del"),
    html: { inclusive: false, code: true, excludes: "html code", ...tag("samp") },
    code: { code: true, excludes: "html code", ...tag("code") },
  },
});
