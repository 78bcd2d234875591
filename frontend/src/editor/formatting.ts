// Keeps the formatted view's decorations up to date.
import { syntaxTree } from "@codemirror/language";
import { Decoration, EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import { Painter } from "./decorations";
import type { Span } from "./syntax";
import { keepColumns } from "./tables";

const DOUBLE_CLICK_MS = 350;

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
    if (!this.isClicking) this.revealed = isEditing ? state.selection.main : undefined;
    const parsed = syntaxTree(state) !== syntaxTree(startState);
    if (docChanged || viewportChanged || parsed || before !== this.revealed) this.paint();
  }

  press(): void {
    clearTimeout(this.timer);
    this.isClicking = true;
    const release = () => {
      this.isClicking = false;
      this.view.dispatch({});
    };
    const onUp = () => (this.timer = setTimeout(release, DOUBLE_CLICK_MS));
    addEventListener("mouseup", onUp, { once: true });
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
  },
});

export const formatting = [
  plugin,
  EditorView.outerDecorations.of((view) => view.plugin(plugin)?.boxes ?? Decoration.none),
  keepColumns,
];
