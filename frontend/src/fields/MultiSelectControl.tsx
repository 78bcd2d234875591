import type { MultiSelect } from "../wire";
import { ChoiceRow, onListKey, useFilter } from "./choices";
import type { ControlProps } from "./Control";

export function MultiSelectControl(props: ControlProps<MultiSelect>) {
  const { field, value, disabled, labelId, onChange } = props;
  const { matches, filter, long } = useFilter(field.items, field.label);
  const selected = new Set(value?.selectedIds);
  const most = field.maxSelected ?? Infinity;
  const matchIds = matches.map((item) => item.id);
  const unselected = matchIds.filter((id) => !selected.has(id));
  const filtered = matches.length < field.items.length;

  function set(ids: string[], checked: boolean) {
    const changed = new Set(ids);
    const items = field.items.filter(({ id }) => (changed.has(id) ? checked : selected.has(id)));
    onChange({ type: "multiSelect", selectedIds: items.map((item) => item.id) });
  }

  function bulkButton(text: string, checked: boolean, possible: boolean) {
    return (
      <button
        class="text-button"
        aria-disabled={!possible}
        onClick={() => possible && set(matchIds, checked)}
      >
        {text}
      </button>
    );
  }

  const allFit = unselected.length > 0 && selected.size + unselected.length <= most;
  return (
    <>
      <div class="list-tools">
        {filter}
        <span class="tally" role="status">
          {selected.size.toLocaleString("en")} of {field.items.length.toLocaleString("en")} selected
          {limitsOf(field)}
        </span>
        {!disabled && (
          <span class="bulk">
            {bulkButton(filtered ? "Select matches" : "Select all", true, allFit)}
            {bulkButton(
              filtered ? "Clear matches" : "Select none",
              false,
              unselected.length < matches.length,
            )}
          </span>
        )}
      </div>
      <div class="rows" role="group" aria-labelledby={labelId} onKeyDown={onListKey}>
        <div class={long ? "scroller" : ""} tabIndex={long && disabled ? 0 : undefined}>
          {matches.map((item) => (
            <ChoiceRow
              key={item.id}
              choice={item}
              type="checkbox"
              group={labelId}
              checked={selected.has(item.id)}
              disabled={disabled || (selected.size >= most && !selected.has(item.id))}
              onPick={(id) => set([id], !selected.has(id))}
            />
          ))}
          {!matches.length && <p class="none">Nothing matches.</p>}
        </div>
      </div>
    </>
  );
}

function limitsOf({ minSelected: fewest, maxSelected: most }: MultiSelect): string {
  if (most === undefined) return fewest ? ` · at least ${fewest}` : "";
  if (fewest === most) return ` · exactly ${most}`;
  return fewest ? ` · ${fewest} to ${most}` : ` · at most ${most}`;
}
