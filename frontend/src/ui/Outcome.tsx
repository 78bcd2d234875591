import { ArrowRight, Ban, CircleCheck, Clock } from "lucide";
import type { Form } from "../state/form";
import type { Inbox } from "../state/inbox";
import { Icon } from "./Icon";
import { once } from "./keys";

const ANSWERED = {
  here: "Sent",
  voice: "Answered by voice",
  elsewhere: "Answered on another screen first",
};
const ASKED_AGAIN = ["Asked again", "The same request is open as a new prompt."];

/** Takes the place of Submit once a form has ended. */
export function Outcome({ form, inbox }: { form: Form; inbox: Inbox }) {
  const answered = form.status === "answered";
  const collected = inbox.isCollected(form.id);
  const tone = !answered ? "" : collected === false ? "waiting" : "done";
  const successor = inbox.successorOf(form);
  const [headline, detail] = successor ? ASKED_AGAIN : describe(form, collected);
  const goOn = () => (successor ? inbox.select(successor) : inbox.selectNeighbour(1));
  return (
    <footer class={`bar outcome ${tone}`}>
      <div class="column">
        <Icon of={!answered ? Ban : collected === false ? Clock : CircleCheck} />
        <p class="says" role="alert">
          <strong>{headline}</strong> {detail}
          {form.hasUnsentText() && " What you typed here was not sent, and is kept above."}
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
  if (form.status === "withdrawn") return ["Withdrawn", "The caller no longer needs an answer."];
  if (form.status === "gone") return ["No longer open", "It ended while this page was away."];
  // Until the reply to our own submit is in, we can't tell whose submit it was.
  const headline = form.endedBy && !form.busy ? ANSWERED[form.endedBy] : "Answered";
  if (collected === undefined) return [headline, "These answers are final."];
  if (collected) return [headline, "The caller has collected the answer."];
  return [
    headline,
    "Saved, but not collected yet. If the agent has moved on, tell it to check again.",
  ];
}
