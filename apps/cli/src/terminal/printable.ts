/** Control characters could move the cursor or retitle the window; direction marks could reorder a line. */
const unprintable = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

/** Users' text as one harmless line. */
export const printable = (text: string): string => text.replace(unprintable, '\uFFFD');

/** JSON that is as harmless on a terminal, and still parses to the same value. */
export const printableJson = (value: unknown): string =>
  JSON.stringify(value).replace(
    /[\u007f-\u009f\p{Bidi_Control}\u2028\u2029]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
