// CodeMirror knows one kind of line end. This keeps the real one of each line beside the text.
import { invertedEffects } from "@codemirror/commands";
import { StateEffect, StateField, type EditorState, type Extension } from "@codemirror/state";

const endsIn = (text: string): string[] => text.match(/\r\n?|\n/g) ?? [];

const setEnds = StateEffect.define<string[]>();

const lineEnds = StateField.define<string[]>({
  create: () => [],
  update(ends, { effects, changes, startState, newDoc }) {
    const given = effects.findLast((effect) => effect.is(setEnds));
    if (given) return given.value;
    changes.iterChanges((from, to, newFrom, _newTo, inserted) => {
      const removed = startState.doc.lineAt(to).number - startState.doc.lineAt(from).number;
      if (!removed && inserted.lines === 1) return;
      const index = newDoc.lineAt(newFrom).number - 1;
      const added = Array(inserted.lines - 1).fill(ends[index] ?? ends.at(-1) ?? "\n");
      ends = ends.slice(0, index).concat(added, ends.slice(index + removed));
    }, true);
    // A line that was emptied must not let a CR before it and an LF after it become one end.
    changes.iterChangedRanges((_from, _to, newFrom, newTo) => {
      for (const { number, length } of [newDoc.lineAt(newFrom), newDoc.lineAt(newTo)]) {
        if (!length && ends[number - 2] === "\r" && ends[number - 1] === "\n")
          ends = ends.with(number - 1, "\r\n");
      }
    });
    return ends;
  },
});

const undoing = invertedEffects.of(({ startState, state }) => {
  const before = startState.field(lineEnds);
  return before === state.field(lineEnds) ? [] : [setEnds.of(before)];
});

export const keepLineEnds = (text: string): Extension => [
  lineEnds.init(() => endsIn(text)),
  undoing,
];

/** Goes with a change that makes the document `text`. */
export const takeLineEnds = (text: string) => setEnds.of(endsIn(text));

export function textOf(state: EditorState): string {
  const ends = state.field(lineEnds);
  let index = 0;
  return state.doc.toString().replace(/\n/g, () => ends[index++]);
}
