/** Whether no node takes the pod now. A pool with no node is closed only if its next node would be. */
export function isClosed(
  now: { readonly fittingNodeCount: number; readonly obstacles: readonly unknown[] } | null,
): boolean {
  return now?.fittingNodeCount === 0 && now.obstacles.length > 0;
}
