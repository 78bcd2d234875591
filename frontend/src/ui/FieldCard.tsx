import { TriangleAlert } from "lucide";
import { useCallback, useId } from "preact/hooks";
import { Control } from "../fields/Control";
import type { Form } from "../state/form";
import type { Microphone } from "../state/inbox";
import { pause } from "../state/pause";
import type { Answer, Field } from "../wire";
import { Icon } from "./Icon";
import { StateChip, VoiceNote } from "./Voice";

interface Props {
  form: Form;
  field: Field;
  microphone: Microphone;
  problem?: string;
}

export function FieldCard({ form, field, microphone, problem }: Props) {
  const labelId = useId();
  const open = form.status === "open";
  const { risky } = form.stateOf(field);
  const touch = useCallback(() => form.touch(field), []);
  const change = useCallback((value: Answer) => form.edit(field, value), []);
  const unsent = open ? undefined : form.unsentText(field);
  return (
    <section
      class="field"
      aria-labelledby={labelId}
      data-field={field.id}
      data-asking={open && form.view.asking === field.id}
      data-risky={risky}
      data-invalid={!!problem}
    >
      <header>
        <h2 id={labelId} dir="auto">
          {field.label}
        </h2>
        <StateChip form={form} field={field} microphone={microphone} />
      </header>
      {risky && (
        <p class="risk">
          <Icon of={TriangleAlert} />
          Risky: check before you approve.
        </p>
      )}
      {field.description && (
        <p class="description" dir="auto">
          {field.description}
        </p>
      )}
      {/* Not on pointerdown: a finger that only scrolls past must not stop the question. */}
      <div
        class="control"
        aria-disabled={open && !!pause.cause}
        onClickCapture={dropDuringPause}
        onFocusIn={touch}
        onClick={touch}
      >
        <Control
          field={field}
          value={form.shown(field)}
          disabled={!open}
          labelId={labelId}
          onChange={change}
          onTouch={touch}
        />
      </div>
      {problem && <p class="problem">{problem}.</p>}
      {unsent && (
        <label class="unsent">
          Typed here, and not sent
          <textarea readOnly value={unsent} rows={6} dir="auto" />
        </label>
      )}
      <footer>
        <VoiceNote form={form} field={field} />
        {open && <Revert form={form} field={field} />}
      </footer>
    </section>
  );
}

/** Keys choose by way of a click too, so this covers Space, the arrows and the digits. */
function dropDuringPause(event: Event): void {
  if (!pause.refuses()) return;
  event.preventDefault();
  event.stopPropagation();
}

function Revert({ form, field }: Pick<Props, "form" | "field">) {
  const setAside = form.edits.setAside.get(field.id);
  return (
    <button
      class="text-button"
      data-idle={!setAside && !form.isSet(field)}
      onClick={() => form.edit(field, setAside ?? null)}
    >
      {setAside ? "Bring back my edit" : "Reset"}
    </button>
  );
}
