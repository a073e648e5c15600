type SameKeys<Messages> = {
  readonly [Key in keyof Messages]: Messages[Key] extends string ? string : SameKeys<Messages[Key]>;
};

/** Pairs a feature's catalogues, so that a missing or extra Chinese message fails the type check. */
export function translated<English>(
  en: English,
  zh: NoInfer<SameKeys<English>>,
): { readonly en: English; readonly zh: SameKeys<English> } {
  return { en, zh };
}
