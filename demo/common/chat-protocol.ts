// What the chat's two ends must share. A member sends plain text; the server sends a notice as JSON.

/** The room with a channel's default options. */
export const CHAT_PATH = '/chat';
/** The same room as the page joins it: with flow control, a list of members and test messages. */
export const ROOM_PATH = '/room';
export const CHAT_SCHEME = 'X-Wing';
export const CHAT_PATTERN = 'pqNK';
/** In UTF-16 code units, as a text field counts. */
export const LONGEST_CHAT_TEXT = 500;

export type ChatNotice =
  | { type: 'welcome'; name: string }
  /** Another member's message. */
  | { type: 'said'; name: string; text: string }
  /** Answers a member's own message, and counts the others it was passed to. */
  | { type: 'echo'; text: string; others: number }
  | { type: 'members'; names: string[] };
