// The plain exchange's routes, messages and close codes. docs/guides/demo.md gives their order.
import { schemes } from 'lattice-kem';

export const EXCHANGE_PATH = '/exchange';

/** `X25519+<name>` adds one X25519 point to each message. */
const X25519_BYTES = 32;
export const LARGEST_EXCHANGE_MESSAGE =
  Math.max(...schemes.flatMap(({ lengths }) => [lengths.publicKey, lengths.ciphertext])) +
  X25519_BYTES;

export const CloseCode = {
  done: 1000,
  goingAway: 1001,
  cut: 1006,
  malformed: 4400,
  wrongProof: 4401,
  unknownScheme: 4404,
  idle: 4408,
  outOfOrder: 4409,
  internal: 4500,
} as const;

/** Ends an exchange. The message must fit a WebSocket close reason: 123 bytes. */
export class Refusal extends Error {
  readonly closeCode: number;

  constructor(closeCode: number, message: string) {
    super(message);
    this.closeCode = closeCode;
  }
}

export interface Messages {
  hello: { scheme: string };
  proof: { proof: string };
  agreed: {
    proof: string;
    fingerprint: string;
    backend: string;
    generateMs: number;
    decapsulateMs: number;
  };
  sealed: { length: number };
  opened: { length: number };
}
export type MessageType = keyof Messages;

type Check = (value: unknown) => boolean;

function matches(pattern: RegExp): Check {
  return (value) => typeof value === 'string' && pattern.test(value);
}
const isName = matches(/^[\w+-]{1,64}$/);
const isProof = matches(/^[0-9a-f]{64}$/);
const isDuration: Check = (value) => Number.isFinite(value) && (value as number) >= 0;

const FIELDS: { [Type in MessageType]: Record<keyof Messages[Type], Check> } = {
  hello: { scheme: isName },
  proof: { proof: isProof },
  agreed: {
    proof: isProof,
    fingerprint: matches(/^[0-9a-f]{16}$/),
    backend: isName,
    generateMs: isDuration,
    decapsulateMs: isDuration,
  },
  sealed: { length: Number.isSafeInteger },
  opened: { length: Number.isSafeInteger },
};

function parseObject(text: string): Record<string, unknown> {
  try {
    return Object(JSON.parse(text));
  } catch {
    throw new Refusal(CloseCode.malformed, 'Expected JSON, got other text.');
  }
}

export function parseMessage<Type extends MessageType>(type: Type, text: string): Messages[Type] {
  const message = parseObject(text);
  if (message.type !== type) {
    throw typeof message.type === 'string' && Object.hasOwn(FIELDS, message.type)
      ? new Refusal(CloseCode.outOfOrder, `Expected "${type}", got "${message.type}".`)
      : new Refusal(CloseCode.malformed, `Expected "${type}", got a message of no known type.`);
  }
  for (const [field, isValid] of Object.entries<Check>(FIELDS[type])) {
    if (!isValid(message[field])) {
      throw new Refusal(CloseCode.malformed, `"${type}" has no valid "${field}".`);
    }
  }
  return message as Messages[Type];
}
