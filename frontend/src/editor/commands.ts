// What keys and the toolbar do. Each adds or removes a few marks, and rewrites nothing else.
import type { ChangeSpec, EditorState, Line, StateCommand } from "@codemirror/state";
import type { KeyBinding } from "@codemirror/view";
import { enclosing, type Span } from "./syntax";
import { addRow } from "./tables";

const ITEM = /^([ \t>]*)(?:([-+*]|\d{1,9}[.)])([ \t]+)(\[[ xX]\] )?)?/;
const DEFAULT_INDENT = "    "; // enough under a numbered item too

export interface Toggle {
  run: StateCommand;
  isOn(state: EditorState): boolean;
}

function inlineToggle(name: string, mark: string): Toggle {
  const run: StateCommand = ({ state, dispatch }) => {
    const node = enclosing(state, name);
    if (node) {
      const changes = [node.firstChild!, node.lastChild!].map(({ from, to }) => ({ from, to }));
      dispatch(state.update({ changes }));
      return true;
    }
    const { from, to } = wordsSelected(state);
    const { empty, head } = state.selection.main;
    const [anchor, end] = empty ? [head, head] : [from, to];
    const changes = [from, to].map((at) => ({ from: at, insert: mark }));
    const selection = { anchor: anchor + mark.length, head: end + mark.length };
    dispatch(state.update({ changes, selection }));
    return true;
  };
  return { run, isOn: (state) => !!enclosing(state, name) };
}

/** Without the space around them, beside which a mark means nothing. At a caret, its word. */
function wordsSelected(state: EditorState): Span {
  const { from, to, empty } = state.selection.main;
  if (empty) return state.wordAt(from) ?? { from, to };
  const text = state.sliceDoc(from, to);
  const start = to - text.trimStart().length;
  return { from: start, to: start + text.trim().length };
}

function linesSelected({ doc, selection: { main } }: EditorState): Line[] {
  const first = doc.lineAt(main.from).number;
  const last = doc.lineAt(main.empty ? main.to : main.to - 1).number;
  const lines = Array.from({ length: last - first + 1 }, (_, index) => doc.line(first + index));
  return lines.length > 1 ? lines.filter((line) => line.text.trim()) : lines;
}

function eachLine(change: (line: Line, index: number, state: EditorState) => ChangeSpec) {
  const run: StateCommand = ({ state, dispatch }) => {
    const changes = state.changes(linesSelected(state).map((line, n) => change(line, n, state)));
    dispatch(state.update({ changes, selection: state.selection.map(changes, 1) }));
    return true;
  };
  return run;
}

/** `place` matches what stays before the mark, and then any mark that it would replace. */
function lineToggle(place: RegExp, own: RegExp, mark: (index: number) => string): Toggle {
  const isOn = (state: EditorState) =>
    own.test(state.doc.lineAt(state.selection.main.from).text.match(place)![2]);
  const run = eachLine((line, index, state) => {
    const [whole, before] = line.text.match(place)!;
    const insert = isOn(state) ? "" : mark(index);
    return { from: line.from + before.length, to: line.from + whole.length, insert };
  });
  return { run, isOn };
}

const LIST_PLACE = /^([ \t>]*)((?:[-+*]|\d+[.)]) +(?:\[[ xX]\] )?|)/;

export const bold = inlineToggle("StrongEmphasis", "**");
export const italic = inlineToggle("Emphasis", "*");
export const code = inlineToggle("InlineCode", "`");
export const heading = lineToggle(/^([ >]*)(#{1,6} +|)/, /#/, () => "## ");
export const bullets = lineToggle(LIST_PLACE, /^[-+*] +$/, () => "- ");
export const numbers = lineToggle(LIST_PLACE, /\d/, (index) => `${index + 1}. `);
export const tasks = lineToggle(LIST_PLACE, /\[/, () => "- [ ] ");
export const quote = lineToggle(/^( *)(> ?|)/, />/, () => "> ");

/** Selects a link's address to type over, or makes a link and puts the caret there. */
export const link: Toggle = {
  isOn: (state) => !!enclosing(state, "Link")?.getChild("URL"),
  run({ state, dispatch }) {
    const address = enclosing(state, "Link")?.getChildren("URL").at(-1);
    const { from, to } = wordsSelected(state);
    const changes = [
      { from, insert: "[" },
      { from: to, insert: "]()" },
    ];
    const made = { changes, selection: { anchor: from === to ? from + 1 : to + 3 } };
    dispatch(
      state.update(address ? { selection: { anchor: address.from, head: address.to } } : made),
    );
    return true;
  },
};

/** Enter repeats the line's own indent and marker. On an empty item it ends the list. */
const continueItem: StateCommand = ({ state, dispatch }) => {
  const { from, to } = state.selection.main;
  const line = state.doc.lineAt(from);
  const [whole, indent, marker = "", space = "", box] = line.text.match(ITEM)!;
  if (!whole || from < line.from + whole.length) return false;
  const inCode = enclosing(state, "FencedCode", "CodeBlock");
  const next = marker.replace(/\d+/, (number) => String(Number(number) + 1));
  const insert = inCode ? `\n${indent}` : `\n${indent}${next}${space}${box ? "[ ] " : ""}`;
  const ends = !inCode && whole === line.text && from === to;
  const change = ends
    ? { changes: { from: line.from, to, insert: "\n" }, selection: { anchor: line.from + 1 } }
    : state.replaceSelection(insert);
  dispatch(state.update(change, { scrollIntoView: true, userEvent: "input" }));
  return true;
};

/** As the text's own sub-items are indented. */
const indentOf = (state: EditorState) =>
  state.doc.toString().match(/^(\t| +)(?:[-+*]|\d+[.)]) /m)?.[1] ?? DEFAULT_INDENT;

function shiftLines(inwards: boolean): StateCommand {
  return (target) => {
    const unit = indentOf(target.state);
    return eachLine(({ from, text }) => {
      if (inwards) return { from, insert: unit };
      return { from, to: from + Math.min(unit.length, text.match(/^[ \t]*/)![0].length) };
    })(target);
  };
}

// Tab is left alone, so that it always leaves the editor.
export const markdownKeys: KeyBinding[] = [
  { key: "Enter", run: addRow },
  { key: "Enter", run: continueItem },
  { key: "Mod-b", run: bold.run },
  { key: "Mod-i", run: italic.run },
  { key: "Mod-e", run: code.run },
  { key: "Mod-k", run: link.run },
  { key: "Mod-]", run: shiftLines(true) },
  { key: "Mod-[", run: shiftLines(false) },
];
