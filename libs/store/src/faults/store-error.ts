/** The database cannot be used, for a cause that the operator can mend. */
export class StoreError extends Error {}
