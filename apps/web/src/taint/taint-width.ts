import { formatTaint, type Taint } from '@taintdeck/scheduling';

const [characterWidth, padding, widest] = [7, 60, 540];

/** For a column of chips, which can wrap anywhere and so give a table no width to go by. */
export const taintColumnWidth = (taints: readonly Taint[]): number =>
  Math.min(
    widest,
    Math.max(0, ...taints.map((taint) => formatTaint(taint).length)) * characterWidth + padding,
  );
