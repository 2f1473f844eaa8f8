/**
 * The build embeds a module as text with one character for each byte, which gzips smaller than hex
 * or base64. A character is this less the byte, modulo 256: the commonest bytes become letters.
 */
export const TEXT_BASE = 116;

export function moduleBytes(text: string): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = TEXT_BASE - text.charCodeAt(at);
  return bytes;
}
