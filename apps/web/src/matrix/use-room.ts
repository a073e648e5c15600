import { useLayoutEffect, useState } from 'react';

/** How far down the page an element starts, and how wide it is. */
export function useRoom(element: HTMLElement | null): { readonly top: number; readonly width: number } {
  const [top, setTop] = useState(0);
  const [width, setWidth] = useState(1000);
  useLayoutEffect(() => {
    if (element === null) return undefined;
    let frame = 0;
    const measure = (): void => {
      setTop(Math.round(element.getBoundingClientRect().top + scrollY));
      setWidth(element.clientWidth);
    };
    const observer = new ResizeObserver(() => {
      cancelAnimationFrame(frame);
      frame = requestAnimationFrame(measure);
    });
    for (const watched of [element, element.closest('main') ?? document.body, document.body])
      observer.observe(watched);
    measure();
    return () => {
      cancelAnimationFrame(frame);
      observer.disconnect();
    };
  }, [element]);
  return { top, width };
}
