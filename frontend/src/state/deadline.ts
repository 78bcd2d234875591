// When a hook stops waiting, by this device's clock.
const HOLD_INTERVAL_MS = 2000;

export class Deadline {
  private leavesAt?: number; // by the server's clock, which a phone's need not match
  private skew = 0;
  private askedAt = -Infinity;
  private putOffAt = -Infinity;

  set(leavesAt: number | undefined, now: number): void {
    if (leavesAt && this.leavesAt && leavesAt > this.leavesAt) this.putOffAt = Date.now();
    [this.leavesAt, this.skew] = [leavesAt, now - Date.now()];
  }

  get secondsLeft(): number {
    return Math.max(0, Math.ceil(((this.leavesAt ?? Infinity) - this.skew - Date.now()) / 1000));
  }

  /** The count stands still only while the server does put it off: an agent has its own limit. */
  get isHeld(): boolean {
    return Date.now() - this.putOffAt < HOLD_INTERVAL_MS * 1.5;
  }

  needsHolding(): boolean {
    if (!this.leavesAt || Date.now() - this.askedAt < HOLD_INTERVAL_MS) return false;
    this.askedAt = Date.now();
    return true;
  }
}
