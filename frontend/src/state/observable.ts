import { useLayoutEffect, useReducer } from "preact/hooks";

export class Observable {
  private listeners = new Set<() => void>();

  subscribe(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  changed(): void {
    this.listeners.forEach((listener) => listener());
  }
}

/** Draws the calling component again whenever `source` changes. */
export function useChanges(source: Observable): void {
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0);
  useLayoutEffect(() => source.subscribe(redraw), [source]);
}
