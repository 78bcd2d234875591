import { useLayoutEffect } from "preact/hooks";

export const MOD = /Mac|iPhone|iPad/.test(navigator.platform) ? "⌘" : "Ctrl";

/** Safari ends a composition before the Enter that ended it, and marks that key with 229. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === 229;
}

/** The key, if it was pressed alone and not to type text. */
export function bareKey(event: KeyboardEvent): string | undefined {
  const target = event.target as HTMLElement;
  const typing =
    target.isContentEditable ||
    target.matches("textarea, input:not([type=radio], [type=checkbox])");
  const modified = event.ctrlKey || event.metaKey || event.altKey;
  return typing || modified || event.repeat || isComposing(event) ? undefined : event.key;
}

export function confirmationKey(event: KeyboardEvent): boolean | undefined {
  const key = bareKey(event)?.toLowerCase();
  return key === "y" ? true : key === "n" ? false : undefined;
}

/** Hears every key on the page, before an editor can. */
export function usePageKeys(handler: (event: KeyboardEvent) => void): void {
  useLayoutEffect(() => {
    addEventListener("keydown", handler, true);
    return () => removeEventListener("keydown", handler, true);
  });
}
