// A message sealed to the server's pinned key by HPKE. docs/guides/demo.md gives the messages.

export const SEAL_PATH = '/seal';
/** Keeps these messages apart from every other use of the key. */
export const SEAL_OPTIONS = { info: 'lattice-kem demo note' };
export const LONGEST_NOTE_BYTES = 2000;
/** X-Wing's ciphertext before the note, and the tag after it. */
export const ENC_BYTES = 1120;
export const TAG_BYTES = 16;
