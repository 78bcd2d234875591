import {
  Bold,
  Code,
  Heading,
  Italic,
  Link,
  List,
  ListOrdered,
  Redo2,
  TextQuote,
  Undo2,
  type IconNode,
} from "lucide";
import { useLayoutEffect, useRef } from "preact/hooks";
import { redo, undo } from "prosemirror-history";
import type { EditorView } from "prosemirror-view";
import { Icon } from "../ui/Icon";
import { isComposing } from "../ui/keys";
import { blockToggle, linkAt, markToggle, setLink, type Toggle } from "./commands";
import { schema } from "./schema";

const TOGGLES: [string, IconNode, Toggle][] = [
  ["Bold", Bold, markToggle(schema.marks.strong)],
  ["Italic", Italic, markToggle(schema.marks.em)],
  ["Code", Code, markToggle(schema.marks.code)],
  ["Heading", Heading, blockToggle(schema.nodes.heading, { level: 2 })],
  ["Bulleted list", List, blockToggle(schema.nodes.bullet_list)],
  ["Numbered list", ListOrdered, blockToggle(schema.nodes.ordered_list)],
  ["Quote", TextQuote, blockToggle(schema.nodes.blockquote)],
];

export function Toolbar({ view, onLink }: { view: EditorView; onLink(): void }) {
  const run = (command: Toggle["run"]) => () => {
    command(view.state, view.dispatch);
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
      {button("Link", Link, onLink, { "aria-pressed": !!linkAt(view.state) })}
      <span class="spacer" />
      {button("Undo", Undo2, run(undo), { "aria-disabled": !undo(view.state) })}
      {button("Redo", Redo2, run(redo), { "aria-disabled": !redo(view.state) })}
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

export function LinkBar({ view, onDone }: { view: EditorView; onDone(): void }) {
  const input = useRef<HTMLInputElement>(null);

  useLayoutEffect(() => {
    input.current!.value = linkAt(view.state)?.href ?? "";
    input.current!.focus();
  }, []);

  function close(href?: string) {
    if (href !== undefined) setLink(href.trim())(view.state, view.dispatch);
    view.focus();
    onDone();
  }

  function onKeyDown(event: KeyboardEvent) {
    if (isComposing(event) || !["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    close(event.key === "Enter" ? input.current!.value : undefined);
  }

  return (
    <div class="toolbar link-bar">
      <input
        ref={input}
        type="url"
        aria-label="Link address"
        placeholder="https://"
        onKeyDown={onKeyDown}
      />
      <button class="text-button" onClick={() => close(input.current!.value)}>
        Apply
      </button>
      <button class="text-button" onClick={() => close("")}>
        No link
      </button>
    </div>
  );
}
