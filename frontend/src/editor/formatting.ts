// Keeps the formatted view's decorations up to date.
import { syntaxTree } from "@codemirror/language";
import type { EditorState } from "@codemirror/state";
import { Decoration, EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import { Painter } from "./decorations";
import type { Span } from "./syntax";
import { keepColumns } from "./tables";

const DOUBLE_CLICK_MS = 350;

/** To type over a line end, a browser rebuilds both lines from what it shows. So it must show all. */
function revealedIn({ doc, selection: { main } }: EditorState): Span {
  const [first, last] = [doc.lineAt(main.from), doc.lineAt(main.to)];
  return first.number === last.number ? main : { from: first.from, to: last.to };
}

class Formatting {
  marks = Decoration.none;
  boxes = Decoration.none;
  private revealed?: Span;
  private isClicking = false; // marks that came back now would move the text under the pointer
  private timer?: number;

  constructor(private view: EditorView) {
    this.paint();
  }

  update({ state, startState, docChanged, viewportChanged }: ViewUpdate): void {
    const before = this.revealed;
    if (docChanged) this.isClicking = false;
    const isEditing = this.view.hasFocus && !state.readOnly;
    if (!this.isClicking) this.revealed = isEditing ? revealedIn(state) : undefined;
    const parsed = syntaxTree(state) !== syntaxTree(startState);
    const moved = before?.from !== this.revealed?.from || before?.to !== this.revealed?.to;
    if (docChanged || viewportChanged || parsed || moved) this.paint();
  }

  press(): void {
    clearTimeout(this.timer);
    this.isClicking = true;
    const onUp = () => (this.timer = setTimeout(() => this.release(), DOUBLE_CLICK_MS));
    addEventListener("mouseup", onUp, { once: true });
  }

  release(): void {
    if (!this.isClicking) return;
    this.isClicking = false;
    this.view.dispatch({});
  }

  destroy(): void {
    clearTimeout(this.timer);
  }

  private paint(): void {
    const { state, visibleRanges } = this.view;
    const painters = visibleRanges.map((range) => new Painter(state, range, this.revealed));
    this.marks = Decoration.set(
      painters.flatMap(({ marks }) => marks),
      true,
    );
    this.boxes = Decoration.set(
      painters.flatMap(({ boxes }) => boxes),
      true,
    );
  }
}

const plugin = ViewPlugin.fromClass(Formatting, {
  decorations: ({ marks }) => marks,
  eventObservers: {
    mousedown() {
      this.press();
    },
    keydown() {
      this.release();
    },
  },
});

export const formatting = [
  plugin,
  EditorView.outerDecorations.of((view) => view.plugin(plugin)?.boxes ?? Decoration.none),
  keepColumns,
];
