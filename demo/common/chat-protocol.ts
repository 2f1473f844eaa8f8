// What the chat's two ends must share. A member sends plain text; the server sends a notice as JSON.

export const CHAT_PATH = '/chat';
export const CHAT_SCHEME = 'X-Wing';
export const CHAT_PATTERN = 'pqNK';
/** In UTF-16 code units, as a text field counts. */
export const LONGEST_CHAT_TEXT = 500;

export type ChatNotice =
  | { type: 'welcome'; name: string }
  /** Another member's message. */
  | { type: 'said'; name: string; text: string }
  /** Answers a member's own message, and counts the others it was passed to. */
  | { type: 'echo'; text: string; others: number };
