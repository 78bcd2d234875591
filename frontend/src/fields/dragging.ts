// Dragging by mouse and by touch.
import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";
import Sortable from "sortablejs";
import { useLatest } from "../ui/useLatest";

const LONG_PRESS_MS = 200;
const ANIMATED_UP_TO = 100; // an animation measures every row, on every swap

interface Handlers {
  onLift(): void;
  onMove(id: string, to: number): void;
}

export function useDragging(
  list: RefObject<HTMLElement | null>,
  enabled: boolean,
  handlers: Handlers,
) {
  const latest = useLatest(handlers);
  useLayoutEffect(() => {
    if (!enabled) return;
    const element = list.current!;
    const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    let follower: Node | null = null;
    const sortable = Sortable.create(element, {
      animation: calm || element.children.length > ANIMATED_UP_TO ? 0 : 150,
      direction: "vertical",
      // A finger that moves before the press is long enough scrolls instead.
      delay: LONG_PRESS_MS,
      delayOnTouchOnly: true,
      touchStartThreshold: 8,
      // One behaviour everywhere, in place of each browser's own drag and drop.
      forceFallback: true,
      fallbackOnBody: true,
      fallbackTolerance: 3,
      scrollSensitivity: 60,
      scrollSpeed: 16,
      filter: ".row-actions",
      preventOnFilter: false,
      onStart({ item }) {
        follower = item.nextSibling;
        latest.current.onLift();
      },
      onEnd({ item, oldIndex, newIndex }) {
        // The rows belong to Preact: put this one back, and let the new value move it.
        if (item.parentNode === element) {
          element.insertBefore(item, follower?.parentNode === element ? follower : null);
        }
        if (newIndex !== oldIndex) latest.current.onMove(item.dataset.id!, newIndex!);
      },
    });
    // Android answers a long press with a menu, which would end the drag.
    const noMenu = (event: Event) => Sortable.dragged && event.preventDefault();
    element.addEventListener("contextmenu", noMenu);
    return () => {
      element.removeEventListener("contextmenu", noMenu);
      sortable.destroy();
    };
  }, [enabled]);
}
