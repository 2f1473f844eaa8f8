/**
 * The build embeds a module as text with one character for each byte, which gzips smaller than hex
 * or base64. Xoring with this puts the commonest bytes on characters that need no escape.
 */
export const TEXT_MASK = 0x35;

export function moduleBytes(text: string): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at) ^ TEXT_MASK;
  return bytes;
}
