// Says when a prompt's caller has gone, or is about to.
import { Timer, Unplug } from "lucide";
import { useEffect, useReducer } from "preact/hooks";
import type { Form } from "../state/form";
import { Icon } from "./Icon";

const COUNTED_FROM_SECONDS = 600;
const URGENT_SECONDS = 15;

export function CallerNotice({ form }: { form: Form }) {
  if (form.origin.callerGone) {
    return (
      <p class="notice" role="status">
        <Icon of={Unplug} />
        Its caller has gone. What you answer is kept for when it asks again.
      </p>
    );
  }
  return form.origin.leavesAt ? <Countdown form={form} /> : null;
}

function Countdown({ form }: { form: Form }) {
  const [, tick] = useReducer<number, void>((count) => count + 1, 0);
  useEffect(() => {
    const timer = setInterval(tick, 250);
    return () => clearInterval(timer);
  }, []);
  const { secondsLeft: seconds, isHeld } = form.deadline;
  if (seconds > COUNTED_FROM_SECONDS) return null;
  const clock = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  const ending = form.isOptional ? "With no reply, the agent stops" : "Goes back to the agent";
  return (
    <p class={seconds > URGENT_SECONDS ? "notice calm" : "notice"} role="timer">
      <Icon of={Timer} />
      {isHeld ? "The agent waits while you work here." : `${ending} in ${clock}`}
    </p>
  );
}
