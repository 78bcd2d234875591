import { Ban, Bell, Check, Keyboard, Mic, MicOff, Monitor } from "lucide";
import type { Form } from "../state/form";
import type { Inbox } from "../state/inbox";
import { askToNotify, canAskToNotify } from "../state/notifications";
import type { Summary } from "../wire";
import { Icon } from "./Icon";

interface Props {
  inbox: Inbox;
  onChosen(): void;
}

export function Sidebar({ onShortcuts, ...props }: Props & { onShortcuts(): void }) {
  const { projects, history } = props.inbox;
  return (
    <nav class="sidebar" aria-label="Inbox">
      <div class="lists">
        {projects.map((forms) => (
          <section key={forms[0].origin.projectPath ?? forms[0].project ?? ""}>
            <h2 dir="auto" title={forms[0].origin.projectPath}>
              {forms[0].project ?? "Waiting"}
            </h2>
            <ul>
              {forms.map((form) => (
                <OpenEntry key={form.id} form={form} {...props} />
              ))}
            </ul>
          </section>
        ))}
        {!projects.length && <p class="none">No open prompts</p>}
        {history.length > 0 && (
          <section class="history">
            <h2>History</h2>
            <ul>
              {history.map((entry) => (
                <PastEntry key={entry.id} entry={entry} {...props} />
              ))}
            </ul>
          </section>
        )}
      </div>
      <Settings inbox={props.inbox} onShortcuts={onShortcuts} />
    </nav>
  );
}

function OpenEntry({ form, inbox, onChosen }: Props & { form: Form }) {
  const waiting = form.prompt.fields.filter((field) => form.isOpen(field));
  const onScreen = waiting.filter((field) => form.stateOf(field).channel === "screen").length;
  const spoken = form.view.asking ? "Being asked aloud" : "Waits for the voice";
  const choose = () => (inbox.select(form), onChosen());
  return (
    <li>
      <button class="entry" aria-current={form === inbox.selected} onClick={choose}>
        <Icon of={onScreen && !form.view.asking ? Monitor : Mic} />
        <span class="title" dir="auto">
          {form.title}
        </span>
        <small>{onScreen && !form.view.asking ? `${onScreen} to answer here` : spoken}</small>
        {inbox.unseen.has(form) && <span class="count fresh">New</span>}
      </button>
    </li>
  );
}

const ENDINGS = {
  open: "Open",
  answered: "Answered",
  cancelled: "Cancelled",
  withdrawn: "Withdrawn",
  gone: "Ended",
};

function PastEntry({ entry, inbox, onChosen }: Props & { entry: Summary }) {
  const answered = entry.status === "answered";
  const uncollected = answered && inbox.isCollected(entry.id) === false;
  const facts = [uncollected ? "Not collected" : ENDINGS[entry.status], when(entry), entry.project];
  const choose = () => inbox.selectPast(entry.id).then(() => inbox.error || onChosen());
  return (
    <li>
      <button class="entry" aria-current={entry.id === inbox.selected?.id} onClick={choose}>
        <Icon of={answered ? Check : Ban} />
        <span class="title" dir="auto">
          {entry.title}
        </span>
        <small>{facts.filter(Boolean).join(" · ")}</small>
      </button>
    </li>
  );
}

const TIME = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const DAY = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric" });

function when({ askedAt }: Summary): string | undefined {
  if (!askedAt) return undefined;
  return (DAY.format(askedAt) === DAY.format(Date.now()) ? TIME : DAY).format(askedAt);
}

function Settings({ inbox, onShortcuts }: { inbox: Inbox; onShortcuts(): void }) {
  const { muted } = inbox;
  return (
    <div class="settings">
      {inbox.error && (
        <p class="problem" role="alert">
          {inbox.error}
        </p>
      )}
      {muted !== undefined && (
        <button role="switch" aria-checked={muted} onClick={() => inbox.setMuted(!muted)}>
          <Icon of={MicOff} />
          Mute the voice
          <span class="switch" />
        </button>
      )}
      {canAskToNotify() && (
        <button onClick={() => askToNotify().then(() => inbox.changed())}>
          <Icon of={Bell} />
          Turn on notifications
        </button>
      )}
      <button class="with-keyboard" onClick={onShortcuts}>
        <Icon of={Keyboard} />
        Keyboard shortcuts
      </button>
    </div>
  );
}
