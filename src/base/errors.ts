/** Why a call failed. `docs/reference/api.md` describes each code. */
export type KemErrorCode =
  | 'ERR_INVALID_TYPE'
  | 'ERR_INVALID_LENGTH'
  | 'ERR_INVALID_KEY'
  | 'ERR_INVALID_CIPHERTEXT'
  | 'ERR_INVALID_OPTION'
  | 'ERR_KEY_DESTROYED'
  | 'ERR_UNKNOWN_SCHEME'
  | 'ERR_INSECURE_SCHEME'
  | 'ERR_UNSUPPORTED_SCHEME'
  | 'ERR_BACKEND_UNAVAILABLE'
  | 'ERR_RANDOM_UNAVAILABLE'
  | 'ERR_OUT_OF_MEMORY'
  | 'ERR_INVALID_ENCODING'
  | 'ERR_ENCRYPTED_KEY'
  | 'ERR_WRONG_PASSPHRASE'
  | 'ERR_INPUT_TOO_LARGE'
  | 'ERR_INVALID_PARAMETERS'
  | 'ERR_PARAMETERS_TOO_LARGE'
  | 'ERR_AUTHENTICATION_FAILED'
  | 'ERR_NO_MATCHING_KEY'
  | 'ERR_PEER_REJECTED'
  | 'ERR_PROTOCOL'
  | 'ERR_MESSAGE_TOO_LARGE'
  | 'ERR_BUFFER_FULL'
  | 'ERR_CONNECTION_LOST'
  | 'ERR_CHANNEL_CLOSED'
  | 'ERR_TIMEOUT'
  | 'ERR_ABORTED';

const BRAND = Symbol.for('lattice-kem.KemError');

/** Every failure in this library. Branch on `code`; the message never holds secret bytes. */
export class KemError extends Error {
  override readonly name = 'KemError';
  readonly code: KemErrorCode;
  /** On ERR_CONNECTION_LOST: the peer seems to have turned the handshake down. Not authenticated. */
  declare readonly refused?: boolean;

  constructor(code: KemErrorCode, message: string, options?: { cause?: unknown }) {
    super(message, options);
    this.code = code;
    Object.defineProperty(this, BRAND, { value: true });
  }

  /** A program that both imports and requires the package has two copies of this class. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    return typeof value === 'object' && value !== null && BRAND in value;
  }
}

/** Names the type of a wrong argument. Never shows the value, which could be a secret. */
export function describeType(value: unknown): string {
  if (value === null || value === undefined) return String(value);
  const type =
    typeof value === 'object' ? Object.prototype.toString.call(value).slice(8, -1) : typeof value;
  return `${/^[aeio]/i.test(type) ? 'an' : 'a'} ${type}`;
}

/** Quotes a name or option for a message, cut short and with control characters escaped. */
export function quote(value: unknown): string {
  if (typeof value !== 'string') return describeType(value);
  return JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}…` : value);
}

/** Names the usual ways to end up with a value that is neither bytes, a key nor a `Kem`. */
function advice(expected: string, value: unknown): string {
  if (value instanceof Promise) return '; await it first';
  if (typeof value !== 'string' || !/Key|ArrayBuffer/.test(expected)) return '';
  return value.includes('-----BEGIN')
    ? '; read a PEM with readPublicKey or readSecretKey from lattice-kem/keys'
    : '; decode hex or base64 text first';
}

/** `label` starts the message, as in "ML-KEM-768: ciphertext". */
export function wrongType(label: string, expected: string, value: unknown): KemError {
  const message = `${label} must be ${expected}, got ${describeType(value)}`;
  return new KemError('ERR_INVALID_TYPE', message + advice(expected, value));
}

/** For the RangeError by which an engine refuses to allocate a buffer or a module's memory. */
export function outOfMemory(cause: unknown): KemError {
  return new KemError('ERR_OUT_OF_MEMORY', `Out of memory (${cause})`, {
    cause,
  });
}
