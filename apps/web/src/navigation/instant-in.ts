/** An address may have been typed by hand. */
export function instantIn(text: string): string | undefined {
  return Number.isNaN(Date.parse(text)) ? undefined : new Date(text).toISOString();
}
