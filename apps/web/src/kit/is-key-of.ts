/** Statuses, fates and origins are open sets: one that this release has no word for is shown as it came. */
export function isKeyOf<Table extends object>(table: Table, key: string): key is keyof Table & string {
  return Object.hasOwn(table, key);
}
