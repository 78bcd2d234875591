import { ArrowRight, Ban, CircleCheck, CircleX, Clock } from "lucide";
import type { Form } from "../state/form";
import type { Inbox } from "../state/inbox";
import { Icon } from "./Icon";
import { once } from "./keys";

const PLACES = { here: "", voice: " by voice", elsewhere: " on another screen first" };
const ASKED_AGAIN = ["Asked again", "The same request is open as a new prompt."];

/** Takes the place of Submit once a form has ended. */
export function Outcome({ form, inbox }: { form: Form; inbox: Inbox }) {
  const answered = form.status === "answered";
  const collected = inbox.isCollected(form.id);
  const [tone, icon] = !answered
    ? ["", Ban]
    : collected === false
      ? ["waiting", Clock]
      : form.allowed === false
        ? ["denied", CircleX]
        : ["done", CircleCheck];
  const successor = inbox.successorOf(form);
  const [headline, detail] = successor ? ASKED_AGAIN : describe(form, collected);
  const goOn = () => (successor ? inbox.select(successor) : inbox.selectNeighbour(1));
  return (
    <footer class={`bar outcome ${tone}`}>
      <div class="column">
        <Icon of={icon} />
        <p class="says" role="alert">
          <strong>{headline}</strong> {detail}
          {form.prompt.fields.some((field) => form.isUnsent(field)) &&
            " What you typed here was not sent, and is kept above."}
        </p>
        {inbox.open.length > 0 && (
          <button class="button" onClick={once(goOn)}>
            {successor ? "Continue there" : "Next prompt"}
            <Icon of={ArrowRight} />
          </button>
        )}
      </div>
    </footer>
  );
}

function describe(form: Form, collected: boolean | undefined): [string, string] {
  if (form.status === "cancelled") return ["Cancelled", "No answer was given."];
  if (form.status === "withdrawn") return withdrawal(form);
  if (form.status === "gone") return ["No longer open", "It ended while this page was away."];
  const { answeredBy } = form.stateOf(form.prompt.fields[0]);
  if (form.allowed && !answeredBy) return ["Allowed by a rule", "Nobody was asked."];
  // Until the reply to our own submit is in, we can't tell whose submit it was.
  const by = form.busy ? undefined : form.endedBy;
  const verb = form.allowed === undefined ? "Answered" : form.allowed ? "Allowed" : "Denied";
  const headline = by === "here" && verb === "Answered" ? "Sent" : `${verb}${by ? PLACES[by] : ""}`;
  if (collected === undefined) return [headline, "These answers are final."];
  if (collected) return [headline, "The caller has collected the answer."];
  return [
    headline,
    "Saved, but not collected yet. If the agent has moved on, tell it to check again.",
  ];
}

function withdrawal({ origin: { ending }, prompt, isOptional }: Form): [string, string] {
  const { presentation } = prompt.fields[0];
  if (isOptional) return ["No reply", "Nothing was sent to the agent."];
  if (ending === "handed_back")
    return ["Back with the agent", "Its own dialog has this now. Answer it there."];
  if (ending === "overtaken")
    return ["Settled in the agent", "It was answered there, or the agent has gone on."];
  if (presentation) return ["Not answered here", "It was left to the agent’s own dialog."];
  return ["Withdrawn", "The caller no longer needs an answer."];
}
