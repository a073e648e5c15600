import type { ComponentType } from 'react';

/** Panels that other features show on the Fleet page, in order. One with nothing to say renders nothing. */
export const summaries: readonly ComponentType[] = [];
