import { useLayoutEffect, useRef } from "preact/hooks";
import { keepLineEnds, withNewlines } from "./lineEnds";

export interface EditorProps {
  text: string;
  placeholder?: string;
  disabled: boolean;
  labelId: string;
  onChange(text: string): void;
}

export function PlainEditor(props: EditorProps & { original: string }) {
  const { text, original, onChange } = props;
  const area = useRef<HTMLTextAreaElement>(null);
  const held = useRef<string | undefined>(undefined);

  // Setting the value clears the undo history and ends a composition, so our own text is skipped.
  useLayoutEffect(() => {
    if (text !== held.current) area.current!.value = held.current = text;
  }, [text]);

  function onInput() {
    const typed = area.current!.value;
    held.current = typed === withNewlines(original) ? original : keepLineEnds(held.current!, typed);
    onChange(held.current);
  }

  return (
    <textarea
      ref={area}
      dir="auto"
      rows={8}
      aria-labelledby={props.labelId}
      placeholder={props.placeholder}
      readOnly={props.disabled}
      onInput={onInput}
    />
  );
}
