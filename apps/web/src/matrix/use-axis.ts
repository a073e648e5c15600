import { defaultRangeExtractor, useVirtualizer, type Range, type Virtualizer } from '@tanstack/react-virtual';
import { useCallback, useEffect } from 'react';

interface AxisOptions {
  readonly scroller: HTMLElement | null;
  readonly horizontal: boolean;
  readonly count: number;
  readonly size: number;
  /** The size of the pinned header before the first item. */
  readonly header: number;
  /** Stays in the page when scrolled away, since the grid names it as its active cell. */
  readonly kept: number;
}

export function useAxis({
  scroller,
  horizontal,
  count,
  size,
  header,
  kept,
}: AxisOptions): Virtualizer<HTMLElement, Element> {
  const rangeExtractor = useCallback(
    (range: Range) => {
      const indexes = defaultRangeExtractor(range);
      return kept < 0 || indexes.includes(kept) ? indexes : [...indexes, kept].sort((a, b) => a - b);
    },
    [kept],
  );
  // eslint-disable-next-line react-hooks/incompatible-library -- the React compiler is not used
  const axis = useVirtualizer({
    horizontal,
    count,
    rangeExtractor,
    getScrollElement: () => scroller,
    estimateSize: () => size,
    overscan: horizontal ? 1 : 5,
    paddingStart: header,
    scrollPaddingStart: header,
    useFlushSync: false,
  });
  useEffect(() => axis.measure(), [axis, size]);
  return axis;
}
