import { OTHER_ID, type SingleSelect } from "../wire";
import { ChoiceRow, onListKey, useFilter } from "./choices";
import type { ControlProps } from "./Control";
import { OtherRow } from "./OtherRow";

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
        {field.allowOther && (
          <OtherRow
            type="radio"
            group={labelId}
            disabled={disabled}
            text={value?.selectedId === OTHER_ID ? (value.otherText ?? "") : undefined}
            onChange={(otherText) =>
              onChange({ type: "singleSelect", selectedId: OTHER_ID, otherText })
            }
          />
        )}
      </div>
    </>
  );
}
