import type { Ref } from "preact";
import { MOD } from "./keys";

const SHORTCUTS: [string[], string][] = [
  [[`${MOD} Enter`], "Submit"],
  [["J", "K"], "Next or previous prompt"],
  [["Esc"], "Leave a field, for J and K"],
  [["Y", "N"], "Yes or no, in a confirmation"],
  [["1", "…", "9"], "Choose an option, in a list"],
  [["Space"], "Pick up or drop an item"],
  [["↑", "↓", "Home", "End"], "Move it"],
  [["Esc"], "Put it back"],
  [["Delete"], "Remove an item"],
  [[`${MOD} B`, `${MOD} I`, `${MOD} E`], "Bold, italic, code"],
  [[`${MOD} K`], "Link"],
  [[`${MOD} ]`, `${MOD} [`], "Indent or outdent"],
];

export function Shortcuts({ dialog }: { dialog: Ref<HTMLDialogElement> }) {
  return (
    <dialog ref={dialog} class="shortcuts" aria-labelledby="shortcuts-title">
      <h2 id="shortcuts-title">Keyboard shortcuts</h2>
      <dl>
        {SHORTCUTS.map(([keys, effect]) => (
          <div>
            <dt>{effect}</dt>
            <dd>{keys.map((key) => (key === "…" ? key : <kbd>{key}</kbd>))}</dd>
          </div>
        ))}
      </dl>
      <footer>
        <a href="licenses.txt" target="_blank">
          Open-source licences
        </a>
        <button
          class="button"
          autofocus
          onClick={(e) => e.currentTarget.closest("dialog")!.close()}
        >
          Close
        </button>
      </footer>
    </dialog>
  );
}
