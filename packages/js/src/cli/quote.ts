/** Quotes a path for a message, so that no control character in it reaches the terminal. */
export function quote(path: string): string {
  // biome-ignore lint/complexity/useRegexLiterals: a literal would load Unicode's tables at every start.
  const controls = new RegExp("[\\p{Cc}\\p{Cf}]", "gu");
  return `"${path.replace(controls, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`)}"`;
}
