import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Fragment, Slice } from "prosemirror-model";
import { EditorState } from "prosemirror-state";
import { EditorView } from "prosemirror-view";
import { useLatest } from "../ui/useLatest";
import { editingPlugins } from "./commands";
import { MarkdownDocument } from "./document";
import { parse } from "./parse";
import type { EditorProps } from "./PlainEditor";
import { LinkBar, Toolbar } from "./Toolbar";

export function RichEditor(props: EditorProps) {
  const { text, disabled, labelId, placeholder } = props;
  const latest = useLatest(props);
  const mount = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView | undefined>(undefined);
  const held = useRef<string | undefined>(undefined);
  const [state, setState] = useState<EditorState>();
  const [linking, setLinking] = useState(false);

  // Loads a text that came from elsewhere. Our own comes back unchanged, and is skipped.
  useLayoutEffect(() => {
    if (text === held.current) return;
    held.current = text;
    const markdown = new MarkdownDocument(text);
    const loaded = {
      state: EditorState.create({
        doc: markdown.doc,
        plugins: editingPlugins(() => setLinking(true)),
      }),
      dispatchTransaction(this: EditorView, transaction: Parameters<EditorView["dispatch"]>[0]) {
        this.updateState(this.state.apply(transaction));
        setState(this.state);
        if (!transaction.docChanged) return;
        held.current = markdown.write(this.state.doc);
        latest.current.onChange(held.current);
      },
    };
    if (view.current) view.current.setProps(loaded);
    else view.current = new EditorView(mount.current!, { ...loaded, clipboardTextParser });
    setState(loaded.state);
  }, [text]);

  useLayoutEffect(() => {
    view.current!.setProps({
      editable: () => !disabled,
      attributes: ({ doc }) => ({
        role: "textbox",
        tabindex: "0",
        "aria-multiline": "true",
        "aria-readonly": String(disabled),
        "aria-labelledby": labelId,
        ...(placeholder && doc.content.size <= 2 ? { "aria-placeholder": placeholder } : {}),
      }),
    });
  }, [disabled]);

  useLayoutEffect(() => () => view.current!.destroy(), []);

  const editor = state && !disabled ? view.current : undefined;
  return (
    <>
      {editor && linking && <LinkBar view={editor} onDone={() => setLinking(false)} />}
      {editor && !linking && <Toolbar view={editor} onLink={() => setLinking(true)} />}
      <div class="rich" ref={mount} />
    </>
  );
}

/** Pasted text is read as Markdown, unless it is pasted as plain text. */
const clipboardTextParser: EditorView["props"]["clipboardTextParser"] = (text, $at, plain) => {
  const { schema } = $at.doc.type;
  const paragraph = (line: string) =>
    schema.node("paragraph", null, line ? schema.text(line, $at.marks()) : []);
  const blocks = plain ? [] : parse(text).blocks.map((block) => block.node);
  // Markdown drops the spaces around a line, and a line without markup needs them.
  const unmarked =
    blocks.length === 1 && blocks[0].textContent === text.trim() && !text.includes("\n");
  const nodes = blocks.length && !unmarked ? blocks : text.split(/\r\n?|\n/).map(paragraph);
  return Slice.maxOpen(Fragment.from(nodes));
};
