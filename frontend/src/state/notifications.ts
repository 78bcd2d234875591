const shown = new Map<string, Notification>();

// Browsers offer notifications on loopback and over HTTPS only.
const available = () => isSecureContext && "Notification" in window;

export const canAskToNotify = () => available() && Notification.permission === "default";

export const askToNotify = () => Notification.requestPermission();

/** A second notification with the same id replaces the first. */
export function notify(id: string, title: string, body: string, onClick: () => void): void {
  if (!available() || Notification.permission !== "granted") return;
  try {
    const notification = new Notification(title, { body, tag: id, icon: "icon.svg" });
    notification.onclick = () => {
      window.focus();
      onClick();
    };
    shown.set(id, notification);
  } catch {
    // Android lets only service workers notify. The title and the inbox still show the prompt.
  }
}

export function withdrawNotification(id: string): void {
  shown.get(id)?.close();
  shown.delete(id);
}
