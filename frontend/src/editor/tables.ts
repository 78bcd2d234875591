// A table stays its own source: cells are lined up by style, and edits keep to their columns.
import { EditorState, type Range, type StateCommand, type Text } from "@codemirror/state";
import { Decoration } from "@codemirror/view";
import type { SyntaxNode } from "@lezer/common";
import { enclosing, type Span } from "./syntax";

const ROWS_MEASURED = 60;
const WIDEST_CHARS = 40;
const LONGEST_WORD_CHARS = 14;

function pipesOf(doc: Text, row: Span): number[] {
  const marks = [...doc.sliceString(row.from, row.to).matchAll(/\\.|\|/g)];
  return marks.filter(([mark]) => mark === "|").map(({ index }) => row.from + index);
}

/** Each cell begins at its pipe, so that an empty one has something to be drawn around. */
function cellsOf(doc: Text, row: Span): Span[] {
  const isInner = (pipe: number) => pipe > row.from && doc.sliceString(pipe + 1, row.to).trim();
  const starts = [row.from, ...pipesOf(doc, row).filter(isInner)];
  return starts.map((from, index) => ({ from, to: starts[index + 1] ?? row.to }));
}

function* rowsOf(table: SyntaxNode): Generator<SyntaxNode> {
  for (let row = table.firstChild; row; row = row.nextSibling) {
    if (row.name !== "QuoteMark") yield row;
  }
}

/** In em: what each column's longest word needs, and what its longest cell would like. */
function measure(doc: Text, table: SyntaxNode): { word: number; cell: number }[] {
  const columns = cellsOf(doc, table.firstChild!).map(() => ({ word: 2, cell: 2 }));
  let measured = 0;
  for (const row of rowsOf(table)) {
    if (++measured > ROWS_MEASURED) break;
    if (row.name === "TableDelimiter") continue;
    for (const [index, { from, to }] of cellsOf(doc, row).slice(0, columns.length).entries()) {
      const [column, text] = [columns[index], doc.sliceString(from, to).slice(0, WIDEST_CHARS)];
      const longest = Math.max(...text.split(/[\s|]/).map((word) => word.length));
      column.word = Math.max(column.word, Math.min(longest, LONGEST_WORD_CHARS) * 0.6 + 1.2);
      column.cell = Math.max(column.cell, column.word, text.length * 0.55 + 1.5);
    }
  }
  return columns;
}

/** Where room is short, each column first gets its longest word, and then a share of the rest. */
function columnStyles(doc: Text, table: SyntaxNode): string[] {
  const columns = measure(doc, table);
  const needed = columns.reduce((sum, { word }) => sum + word, 0);
  const wanted = columns.reduce((sum, { word, cell }) => sum + cell - word, 0) || 1;
  return columns.map(({ word, cell }) => {
    const least = `min(${word}em, ${(99 * word) / needed}%)`;
    const share = `max(0em, 99% - ${needed}em) * ${(cell - word) / wanted}`;
    return `width: min(${cell}em, ${least} + ${share})`;
  });
}

/** The boxes of the cells that are in `visible`. */
export function cellBoxes(doc: Text, table: SyntaxNode, visible: Span): Range<Decoration>[] {
  const boxes = columnStyles(doc, table).map((style) =>
    Decoration.mark({ class: "md-cell", attributes: { style } }),
  );
  return [...rowsOf(table)]
    .filter((row) => row.to >= visible.from && row.from <= visible.to)
    .flatMap((row) =>
      cellsOf(doc, row)
        .slice(0, boxes.length)
        .map(({ from, to }, column) => boxes[column].range(from, to)),
    );
}

/** Within a row, a selection gives up its text but not its pipes, and a paste stays in its cell. */
export const keepColumns = EditorState.transactionFilter.of((transaction) => {
  const { startState: state, changes } = transaction;
  const typed = ["input.type", "input.paste", "delete"].some((it) => transaction.isUserEvent(it));
  const row = typed && enclosing(state, "TableHeader", "TableRow");
  if (!row || transaction.isUserEvent("input.type.compose")) return transaction;
  const { from, to, empty } = state.selection.main;
  const isWholeRow = from <= row.from && to >= row.to;
  if (isWholeRow || (empty && (from === row.from || from === row.to))) return transaction;

  let given = "";
  changes.iterChanges((_from, _to, _newFrom, _newTo, inserted) => (given += inserted));
  const pasted = transaction.isUserEvent("input.paste");
  const text = pasted
    ? given
        .replace(/\n+$/, "")
        .replace(/\n+/g, " ")
        .replace(/(?<!\\)\|/g, "\\|")
    : given;
  const pipes = pipesOf(state.doc, row).filter((pipe) => pipe >= from && pipe < to);
  if (!pipes.length && text === given) return transaction;
  return {
    changes: { from, to, insert: text + "|".repeat(pipes.length) },
    selection: { anchor: from + text.length },
    userEvent: pasted ? "input.paste" : "input.type",
  };
});

/** Enter adds a row, since to split one would shift its columns. In an empty row it ends the table. */
export const addRow: StateCommand = ({ state, dispatch }) => {
  const row = enclosing(state, "TableHeader", "TableRow");
  const { empty, head } = state.selection.main;
  if (!row || !empty || head === row.from) return false;
  if (/^[|\s]*$/.test(state.sliceDoc(row.from, row.to))) {
    const changes = { from: row.from, to: row.to, insert: "\n" };
    dispatch(state.update({ changes, selection: { anchor: row.from + 1 } }));
    return true;
  }
  const above = row.name === "TableHeader" ? row.parent!.getChild("TableDelimiter")! : row;
  const line = state.doc.lineAt(above.from);
  const start = `\n${state.sliceDoc(line.from, above.from)}| `;
  const columns = cellsOf(state.doc, row.parent!.firstChild!).length;
  const changes = { from: line.to, insert: `${start} |${"  |".repeat(columns - 1)}` };
  const selection = { anchor: line.to + start.length };
  dispatch(state.update({ changes, selection, scrollIntoView: true }));
  return true;
};
