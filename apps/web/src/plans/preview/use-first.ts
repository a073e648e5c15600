import { useState } from 'react';

export interface First<Item> {
  readonly items: readonly Item[];
  readonly hasMore: boolean;
  readonly loadingMore: false;
  readonly loadMore: () => void;
}

/** The start of a list that may hold thousands, in the shape that `LoadMore` takes. */
export function useFirst<Item>(all: readonly Item[], atFirst = 8): First<Item> {
  const [count, setCount] = useState(atFirst);
  return {
    items: all.slice(0, count),
    hasMore: all.length > count,
    loadingMore: false,
    loadMore: () => setCount(count + 200),
  };
}
