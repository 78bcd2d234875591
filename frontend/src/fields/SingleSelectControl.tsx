import { useRef } from "preact/hooks";
import { OTHER_ID, type SingleSelect } from "../wire";
import { ChoiceRow, onListKey, useFilter } from "./choices";
import type { ControlProps } from "./Control";

export function SingleSelectControl(props: ControlProps<SingleSelect>) {
  const { field, value, disabled, labelId, onChange } = props;
  const { matches, filter, long } = useFilter(field.options, field.label);
  const chosen = field.options.find((option) => option.id === value?.selectedId);
  return (
    <>
      {long && (
        <div class="list-tools">
          {filter}
          <span class="tally" dir="auto">
            {chosen && `Chosen: ${chosen.label}`}
          </span>
        </div>
      )}
      <div class="rows" role="radiogroup" aria-labelledby={labelId} onKeyDown={onListKey}>
        <div class={long ? "scroller" : ""} tabIndex={long && disabled ? 0 : undefined}>
          {matches.map((option) => (
            <ChoiceRow
              key={option.id}
              choice={option}
              type="radio"
              group={labelId}
              checked={option === chosen}
              disabled={disabled}
              onPick={(selectedId) => onChange({ type: "singleSelect", selectedId })}
            />
          ))}
          {!matches.length && <p class="none">Nothing matches.</p>}
        </div>
        {field.allowOther && <Other {...props} />}
      </div>
    </>
  );
}

function Other({ value, disabled, labelId, onChange }: ControlProps<SingleSelect>) {
  const input = useRef<HTMLInputElement>(null);
  const text = useRef(""); // stays while another option is tried
  const chosen = value?.selectedId === OTHER_ID;
  if (chosen) text.current = value.otherText ?? "";
  const choose = () =>
    onChange({ type: "singleSelect", selectedId: OTHER_ID, otherText: input.current!.value });
  return (
    <div class="other">
      {/* Only a pointer goes on to the text, so that the arrows can pass over this option. */}
      <label
        class="choice"
        onClick={(event) => event.detail && setTimeout(() => input.current?.focus())}
      >
        <input type="radio" name={labelId} checked={chosen} disabled={disabled} onChange={choose} />
        <span class="text">Other</span>
      </label>
      <input
        ref={input}
        type="text"
        dir="auto"
        aria-label="Your own answer"
        placeholder="Your own answer"
        value={text.current}
        readOnly={disabled}
        onInput={choose}
      />
    </div>
  );
}
