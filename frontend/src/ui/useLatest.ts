import { useRef } from "preact/hooks";

/** Lets a handler that was made once still see the newest value. */
export function useLatest<T>(value: T): { current: T } {
  const latest = useRef(value);
  latest.current = value;
  return latest;
}
