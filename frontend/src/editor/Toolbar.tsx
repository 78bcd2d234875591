import {
  Bold,
  Code,
  Heading,
  Italic,
  Link,
  List,
  ListOrdered,
  ListTodo,
  Redo2,
  TextQuote,
  Undo2,
  type IconNode,
} from "lucide";
import { redo, redoDepth, undo, undoDepth } from "@codemirror/commands";
import type { EditorView } from "@codemirror/view";
import { Icon } from "../ui/Icon";
import * as commands from "./commands";

const TOGGLES: [string, IconNode, commands.Toggle][] = [
  ["Bold", Bold, commands.bold],
  ["Italic", Italic, commands.italic],
  ["Code", Code, commands.code],
  ["Link", Link, commands.link],
  ["Heading", Heading, commands.heading],
  ["Bulleted list", List, commands.bullets],
  ["Numbered list", ListOrdered, commands.numbers],
  ["Task list", ListTodo, commands.tasks],
  ["Quote", TextQuote, commands.quote],
];

export function Toolbar({ view }: { view: EditorView }) {
  const run = (command: commands.Toggle["run"]) => () => {
    command(view);
    view.focus();
  };
  const button = (name: string, icon: IconNode, onClick: () => void, states: object) => (
    <button
      class="icon-button"
      aria-label={name}
      title={name}
      tabIndex={name === "Bold" ? 0 : -1}
      onClick={onClick}
      {...states}
    >
      <Icon of={icon} />
    </button>
  );
  return (
    // The editor keeps the focus, and so a phone keeps its keyboard.
    <div
      class="toolbar"
      role="toolbar"
      aria-label="Formatting"
      onMouseDown={(event) => event.preventDefault()}
      onKeyDown={onArrow}
    >
      {TOGGLES.map(([name, icon, toggle]) =>
        button(name, icon, run(toggle.run), { "aria-pressed": toggle.isOn(view.state) }),
      )}
      <span class="spacer" />
      {button("Undo", Undo2, run(undo), { "aria-disabled": !undoDepth(view.state) })}
      {button("Redo", Redo2, run(redo), { "aria-disabled": !redoDepth(view.state) })}
    </div>
  );
}

/** A toolbar is one stop for Tab, and the arrows move within it. */
function onArrow(event: KeyboardEvent): void {
  const step = event.key === "ArrowRight" ? 1 : event.key === "ArrowLeft" ? -1 : 0;
  const buttons = [...(event.currentTarget as Element).querySelectorAll("button")];
  const index = buttons.indexOf(event.target as HTMLButtonElement);
  if (step) buttons.at((index + step) % buttons.length)!.focus();
}
