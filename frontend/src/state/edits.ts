// This device's edits to one form. They outlive a reload, and a server that is away.
import type { Answer, FieldView } from "../wire";
import { keyOf, typedText } from "./values";

const PREFIX = "voiceprompt.edits.1.";
const KEEP_MS = 7 * 24 * 60 * 60 * 1000;
const SAVE_MS = 200;

export interface Edit {
  value: Answer | null; // null takes an earlier edit back
  over: string; // the key of the answer that the field had when this was made
  sentTo?: string; // the run of the server that stored it
}

interface Saved {
  savedAt: number;
  current: [string, Edit][];
  setAside: [string, Answer][];
}

const unsaved = new Set<Edits>();
const saveAll = () => unsaved.forEach((edits) => edits.save());
addEventListener("pagehide", saveAll);
document.addEventListener("visibilitychange", saveAll);

export class Edits {
  readonly current: Map<string, Edit>;
  /** Edits that were discarded or overtaken, and can be brought back. */
  readonly setAside: Map<string, Answer>;

  constructor(private promptId: string) {
    const saved = read(PREFIX + promptId);
    this.current = new Map(saved?.current);
    this.setAside = new Map(saved?.setAside);
  }

  /** Lets a later act elsewhere replace an edit. One that the server never got always stays. */
  reconcile(fieldId: string, state: FieldView, initial: Answer | undefined, run: string): void {
    const edit = this.current.get(fieldId);
    if (!edit?.sentTo) return;
    const answered = keyOf(state.answer) !== edit.over;
    const agrees = keyOf(state.draft ?? state.answer ?? initial) === keyOf(edit.value);
    if (agrees && !answered) return;
    if (edit.value && !answered && !state.draft && edit.sentTo !== run) {
      edit.sentTo = undefined; // a restart lost it
      return;
    }
    if (!agrees && typedText(edit.value)) this.setAside.set(fieldId, edit.value!);
    this.current.delete(fieldId);
    this.saveSoon();
  }

  clear(): void {
    this.current.clear();
    this.setAside.clear();
    this.save();
  }

  saveSoon(): void {
    if (!unsaved.size) setTimeout(saveAll, SAVE_MS);
    unsaved.add(this);
  }

  save(): void {
    unsaved.delete(this);
    const [current, setAside] = [[...this.current], [...this.setAside]];
    const saved: Saved = { savedAt: Date.now(), current, setAside };
    try {
      if (!current.length && !setAside.length) localStorage.removeItem(PREFIX + this.promptId);
      else localStorage.setItem(PREFIX + this.promptId, JSON.stringify(saved));
    } catch {
      // Storage is full or forbidden. The page and the server still hold the edits.
    }
  }
}

export function forgetOldEdits(): void {
  try {
    for (const key of Object.keys(localStorage).filter((key) => key.startsWith(PREFIX))) {
      if ((read(key)?.savedAt ?? 0) < Date.now() - KEEP_MS) localStorage.removeItem(key);
    }
  } catch {
    // Storage is forbidden, so there is nothing to forget.
  }
}

function read(key: string): Saved | null {
  try {
    return JSON.parse(localStorage.getItem(key) ?? "null");
  } catch {
    return null;
  }
}
