// What the chat's two ends must share. A member sends plain text; the server sends a notice as JSON.

export const CHAT_PATH = '/chat';
export const CHAT_SCHEME = 'X-Wing';
export const CHAT_PATTERN = 'pqNK';
/** In characters as a reader counts them, so that an emoji or an accented letter is one. */
export const LONGEST_CHAT_TEXT = 500;
/** A character can carry any number of accents. The longest emoji has 35 bytes, so 500 of it fit. */
export const LARGEST_CHAT_BYTES = 20_000;

export type ChatNotice =
  | { type: 'welcome'; name: string }
  /** Another member's message. */
  | { type: 'said'; name: string; text: string }
  /** Answers a member's own message, and counts the others it was passed to. */
  | { type: 'echo'; text: string; others: number }
  | { type: 'members'; names: string[] };

/** Yields each character of `text` that does not fit in a message. */
export function* excessOf(text: string): Generator<string> {
  // Splitting is slow, and a text has no more characters than code units, of at most 3 bytes each.
  if (text.length <= LONGEST_CHAT_TEXT) return;
  const encoder = new TextEncoder();
  let [characters, bytes] = [0, 0];
  for (const { segment } of new Intl.Segmenter().segment(text)) {
    bytes += encoder.encode(segment).length;
    if (++characters > LONGEST_CHAT_TEXT || bytes > LARGEST_CHAT_BYTES) yield segment;
  }
}
