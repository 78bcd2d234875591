import { confirmationKey } from "../ui/keys";
import type { Confirm } from "../wire";
import type { ControlProps } from "./Control";

export function ConfirmControl({
  field,
  value,
  disabled,
  labelId,
  onChange,
}: ControlProps<Confirm>) {
  const choose = (answer: boolean) => onChange({ type: "confirm", value: answer });

  function onKeyDown(event: KeyboardEvent) {
    const answer = confirmationKey(event);
    if (answer === undefined) return;
    const input = (event.currentTarget as Element).querySelectorAll("input")[answer ? 0 : 1];
    input.focus();
    input.click();
  }

  return (
    <div class="confirm" role="radiogroup" aria-labelledby={labelId} onKeyDown={onKeyDown}>
      {[true, false].map((answer) => (
        <label class={answer ? "choice yes" : "choice"}>
          {/* A click, not a change: choosing the default is an act too. */}
          <input
            type="radio"
            name={labelId}
            checked={value?.value === answer}
            disabled={disabled}
            onClick={() => choose(answer)}
          />
          <span class="text" dir="auto">
            {answer ? field.confirmLabel : field.denyLabel}
          </span>
          {!value && !disabled && field.defaultValue === answer && (
            <span class="badge">Suggested</span>
          )}
        </label>
      ))}
    </div>
  );
}
