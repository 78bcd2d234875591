// What keys, typed Markdown and the toolbar do in the formatted view.
import {
  baseKeymap,
  chainCommands,
  exitCode,
  lift,
  newlineInCode,
  setBlockType,
  toggleMark,
  wrapIn,
} from "prosemirror-commands";
import { gapCursor } from "prosemirror-gapcursor";
import { history, redo, undo } from "prosemirror-history";
import {
  InputRule,
  inputRules,
  textblockTypeInputRule,
  undoInputRule,
  wrappingInputRule,
} from "prosemirror-inputrules";
import { keymap } from "prosemirror-keymap";
import type { Attrs, MarkType, NodeType } from "prosemirror-model";
import { liftListItem, sinkListItem, splitListItem, wrapInList } from "prosemirror-schema-list";
import { Selection, type Command, type EditorState, type Plugin } from "prosemirror-state";
import { schema } from "./schema";

const { nodes, marks } = schema;

export interface Toggle {
  run: Command;
  isOn(state: EditorState): boolean;
}

export function markToggle(type: MarkType): Toggle {
  return {
    run: toggleMark(type),
    isOn: ({ selection: { empty, from, to, $from }, storedMarks, doc }) =>
      empty ? !!type.isInSet(storedMarks ?? $from.marks()) : doc.rangeHasMark(from, to, type),
  };
}

export function blockToggle(type: NodeType, attrs?: Attrs): Toggle {
  const isList = type.name.endsWith("_list");
  const on = type.isTextblock
    ? setBlockType(type, attrs)
    : isList
      ? wrapInList(type)
      : wrapIn(type);
  const off = type.isTextblock
    ? setBlockType(nodes.paragraph)
    : isList
      ? liftListItem(nodes.list_item)
      : lift;
  const isOn = ({ selection: { $from } }: EditorState) =>
    Array.from({ length: $from.depth }, (_, depth) => $from.node(depth + 1).type).includes(type);
  return { isOn, run: (state, dispatch) => (isOn(state) ? off : on)(state, dispatch) };
}

/** The link at the cursor, with the whole stretch of text that it covers. */
export function linkAt({ selection: { $from, from } }: EditorState) {
  const stretches: { from: number; to: number; href: string }[] = [];
  $from.parent.forEach((child, offset) => {
    const href = marks.link.isInSet(child.marks)?.attrs.href;
    const [start, last] = [$from.start() + offset, stretches.at(-1)];
    if (href === undefined) return;
    if (last?.to === start && last.href === href) last.to += child.nodeSize;
    else stretches.push({ from: start, to: start + child.nodeSize, href });
  });
  return stretches.find((stretch) => stretch.from <= from && from <= stretch.to);
}

/** An empty address takes the link away. */
export function setLink(href: string): Command {
  return (state, dispatch) => {
    const { from, to } = linkAt(state) ?? state.selection;
    const { tr } = state;
    if (!href) tr.removeMark(from, to, marks.link);
    else if (from < to) tr.addMark(from, to, marks.link.create({ href }));
    else tr.insert(from, schema.text(href, [marks.link.create({ href })]));
    dispatch?.(tr);
    return true;
  };
}

const lineBreak: Command = (state, dispatch) => {
  if (state.selection.$from.parent.type !== nodes.paragraph) return false;
  dispatch?.(state.tr.replaceSelectionWith(nodes.line_break.create()).scrollIntoView());
  return true;
};

/** Enter in a table adds a row, since splitting a cell would shift its columns. */
const addRow: Command = ({ selection: { $from }, tr }, dispatch) => {
  if ($from.parent.type !== nodes.table_cell) return false;
  const cells = $from.node(-1).children.map((cell) => cell.type.create(cell.attrs));
  tr.insert($from.after(-1), nodes.table_row.create(null, cells));
  dispatch?.(tr.setSelection(Selection.near(tr.doc.resolve($from.after(-1)))).scrollIntoView());
  return true;
};

const removeEmptyRow: Command = ({ selection: { $from }, tr }, dispatch) => {
  if ($from.parent.type !== nodes.table_cell || $from.index(-2) === 0) return false;
  if ($from.node(-1).children.some((cell) => cell.childCount)) return false;
  tr.delete($from.before(-1), $from.after(-1));
  dispatch?.(tr.setSelection(Selection.near(tr.doc.resolve($from.before(-1)), -1)));
  return true;
};

/** Turns `**text**` into its mark as it is typed. The pattern's group is the text. */
function markRule(pattern: RegExp, type: MarkType): InputRule {
  return new InputRule(
    pattern,
    ({ tr }, match, start, end) =>
      tr
        .insertText(match[1], start, end)
        .addMark(start, start + match[1].length, type.create())
        .removeStoredMark(type),
    { inCodeMark: false },
  );
}

export function editingPlugins(onLinkKey: () => void): Plugin[] {
  const rules = [
    textblockTypeInputRule(/^(#{1,6}) $/, nodes.heading, (match) => ({ level: match[1].length })),
    textblockTypeInputRule(/^```$/, nodes.code_block),
    wrappingInputRule(/^> $/, nodes.blockquote),
    wrappingInputRule(/^([-+*]) $/, nodes.bullet_list, (match) => ({ marker: match[1] })),
    wrappingInputRule(/^(\d{1,9})\. $/, nodes.ordered_list, (match) => ({
      start: Number(match[1]),
    })),
    markRule(/(?<=^|\s)\*\*([^*\s\ufffc](?:[^*\ufffc]*[^*\s\ufffc])?)\*\*$/, marks.strong),
    markRule(/(?<=^|\s)\*([^*\s\ufffc](?:[^*\ufffc]*[^*\s\ufffc])?)\*$/, marks.em),
    markRule(/(?<=^|[\s(])`([^`\ufffc]+)`$/, marks.code),
  ];
  // Tab is left alone, so that it always leaves the editor.
  const keys = keymap({
    "Mod-z": undo,
    "Mod-y": redo,
    "Shift-Mod-z": redo,
    "Mod-b": toggleMark(marks.strong),
    "Mod-i": toggleMark(marks.em),
    "Mod-e": toggleMark(marks.code),
    "Mod-k": () => (onLinkKey(), true),
    "Mod-]": sinkListItem(nodes.list_item),
    "Mod-[": liftListItem(nodes.list_item),
    Enter: chainCommands(newlineInCode, addRow, splitListItem(nodes.list_item)),
    "Shift-Enter": chainCommands(exitCode, lineBreak),
    Backspace: chainCommands(undoInputRule, removeEmptyRow),
  });
  return [inputRules({ rules }), keys, keymap(baseKeymap), history(), gapCursor()];
}
