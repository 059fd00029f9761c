/** Quotes a path for a message, so that no control character in it reaches the terminal. */
export function quote(path: string): string {
  const escaped = (character: string) => `\\u{${character.codePointAt(0)?.toString(16)}}`;
  return `"${path.replace(/[\p{Cc}\p{Cf}]/gu, escaped)}"`;
}
