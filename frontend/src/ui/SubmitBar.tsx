import type { Form } from "../state/form";
import type { Submission } from "../state/submission";
import { MOD, isComposing, usePageKeys } from "./keys";

const MISSING_NAMED = 3;

interface Props {
  form: Form;
  plan: Submission;
  tried: boolean;
  onSubmit(): void;
}

export function SubmitBar({ form, plan, tried, onSubmit }: Props) {
  usePageKeys((event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || isComposing(event)) return;
    event.preventDefault();
    event.stopPropagation();
    if (!event.repeat && !document.querySelector("dialog[open]")) onSubmit();
  });

  const waiting = form.busy || form.paused;
  const problem = form.error ?? (tried && plan.missing.size ? describeMissing(plan) : undefined);
  const cancel = () => waiting || form.perform({ act: "cancel" });
  return (
    <footer class="bar">
      <div class="column">
        <div class="says">
          <p class="problem" role="alert">
            {problem}
          </p>
          <p id="submit-hint">{!problem && hint(form, plan)}</p>
        </div>
        <div class="actions" onKeyDown={(e) => e.repeat && e.key === "Enter" && e.preventDefault()}>
          <button class="button" aria-disabled={waiting} onClick={once(cancel)}>
            <span dir="auto">{form.prompt.cancelLabel}</span>
          </button>
          <button
            class="button primary"
            aria-disabled={waiting}
            aria-describedby="submit-hint"
            aria-keyshortcuts="Control+Enter Meta+Enter"
            onClick={once(onSubmit)}
          >
            <span dir="auto">{form.prompt.submitLabel}</span>
            <kbd class="with-keyboard" aria-hidden="true">
              {MOD} ↵
            </kbd>
          </button>
        </div>
      </div>
    </footer>
  );
}

/** Ignores the second half of a double click. */
const once = (action: () => void) => (event: MouseEvent) => event.detail > 1 || action();

function hint(form: Form, plan: Submission): string | undefined {
  const asked = form.prompt.fields.find((field) => field.id === form.view.asking);
  const [first, ...others] = plan.leftToVoice;
  if (asked && plan.missing.size === 1 && plan.missing.has(asked)) {
    return `Answer “${asked.label}” aloud, or here.`;
  }
  if (plan.missing.size) return describeMissing(plan);
  if (!first) return undefined;
  const rest = others.length ? ` and ${others.length} more stay` : " stays";
  return `Sends the screen’s part. “${first.label}”${rest} with the voice.`;
}

function describeMissing({ missing }: Submission): string {
  const named = [...missing]
    .slice(0, MISSING_NAMED)
    .map(([{ label }, problem]) => `${label} (${problem[0].toLowerCase()}${problem.slice(1)})`);
  const more = missing.size > MISSING_NAMED ? [`${missing.size - MISSING_NAMED} more`] : [];
  return `Still needed: ${[...named, ...more].join(", ")}`;
}
