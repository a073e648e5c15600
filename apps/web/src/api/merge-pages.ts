interface PageOfList {
  readonly items: readonly unknown[];
  readonly missing?: readonly { readonly cluster: string }[];
}

/** The first page, with the items of all. Pages are read at different moments, so any may lack a cluster. */
export function mergePages<Page extends PageOfList>(pages: readonly Page[]): Page | undefined {
  const [first] = pages;
  if (first === undefined) return undefined;
  const missing: { readonly cluster: string }[] = [];
  for (const page of pages) {
    const named = new Set(missing.map(({ cluster }) => cluster));
    missing.push(...(page.missing ?? []).filter(({ cluster }) => !named.has(cluster)));
  }
  return { ...first, items: pages.flatMap(({ items }) => items), ...(first.missing && { missing }) };
}
