// A Markdown text in the editor. Writing it back changes only what the person changed.
import type { Node } from "prosemirror-model";
import { keepLineEnds, lineEndOf, withNewlines } from "./lineEnds";
import { changesBetween, mergings, respellingsOf } from "./merge";
import { meaningOf, parse, type Block, type Definitions } from "./parse";
import { schema } from "./schema";
import { serialize } from "./serialize";

export class MarkdownDocument {
  readonly doc: Node;
  private blocks: Block[];
  private tail: string;
  private definitions: Definitions;
  private lineEnd: string;
  private written = new WeakMap<Node, string>();
  private respellings = new Map<Block, ReturnType<typeof changesBetween>>();

  constructor(private text: string) {
    ({ blocks: this.blocks, tail: this.tail, definitions: this.definitions } = parse(text));
    this.lineEnd = lineEndOf(text);
    for (const [origin, block] of this.blocks.entries()) {
      block.node = block.node.type.create({ ...block.node.attrs, origin }, block.node.content);
      this.written.set(block.node, block.source);
    }
    this.doc = schema.nodes.doc.createAndFill(
      null,
      this.blocks.map((block) => block.node),
    )!;
  }

  write(doc: Node): string {
    if (doc.eq(this.doc)) return this.text;
    const nodes = doc.children.filter((node) => this.writeBlock(node));
    if (!nodes.length) return "";
    const parts = nodes.map(
      (node, index) => this.gap(nodes[index - 1], node) + this.writeBlock(node),
    );
    return parts.join("") + this.tail;
  }

  private gap(previous: Node | undefined, node: Node): string {
    if (!previous) return this.blocks[0]?.gapBefore ?? "";
    const { origin } = node.attrs;
    const sameKind = (each: Node) => each.type === this.blocks[each.attrs.origin].node.type;
    const wereNeighbours = origin > 0 && previous.attrs.origin === origin - 1;
    const unmoved = wereNeighbours && sameKind(previous) && sameKind(node);
    return unmoved ? this.blocks[origin].gapBefore : this.lineEnd.repeat(2);
  }

  private writeBlock(node: Node): string {
    if (!this.written.has(node)) {
      const block: Block | undefined = this.blocks[node.attrs.origin];
      const regular = serialize(node);
      const text = block ? this.respell(regular, block) : regular;
      const hasLineEnds = block && /[\r\n]/.test(block.source);
      this.written.set(
        node,
        hasLineEnds ? keepLineEnds(block.source, text) : text.replaceAll("\n", this.lineEnd),
      );
    }
    return this.written.get(node)!;
  }

  /** An edited block in its author's spelling, if that can be shown to mean the same. */
  private respell(edited: string, block: Block): string {
    const [source, unedited] = [withNewlines(block.source), serialize(block.node)];
    if (edited === unedited) return source;
    if (source === unedited || !edited) return edited;
    if (!this.respellings.has(block)) this.respellings.set(block, respellingsOf(unedited, source));
    const meaning = meaningOf(edited, this.definitions);
    const edits = changesBetween(unedited, edited);
    for (const merged of mergings(unedited, this.respellings.get(block)!, edits)) {
      if (meaningOf(merged, this.definitions) === meaning || this.readsAs(merged, edited)) {
        return merged;
      }
    }
    return edited;
  }

  /** The editor holds a bold link and linked bold text alike, though their HTML differs. */
  private readsAs(text: string, regular: string): boolean {
    const { blocks } = parse(text, this.definitions);
    return blocks.length === 1 && serialize(blocks[0].node) === regular;
  }
}
