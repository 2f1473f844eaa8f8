// Runs a handshake over a link, and turns it into a channel.
import { describeType, KemError } from '../base/errors.js';
import { nodePrimitives } from '../base/platform/node.js';
import type { Primitives } from '../base/platform/primitives.js';
import { webPrimitives } from '../base/platform/web.js';
import { watchAbort } from './abort.js';
import { Handshake, MISMATCH_HINT } from './handshake.js';
import { connectionLost, Link } from './link.js';
import { asKemError, OpenChannel, type Session } from './open-channel.js';
import { readOptions, type Settings } from './options.js';
import {
  draftRecord,
  isBare,
  openRecord,
  RecordType,
  sealRecord,
  unexpectedRecord,
} from './records.js';
import { DONE } from './streams.js';
import type { Channel, ChannelOptions, ChannelTransport } from './types.js';
import { startTimer } from './waiting.js';

/** Asks the application about the peer's key, for only as long as the link lasts. */
async function askAboutPeer(link: Link, { verifyPeer }: Settings, key: Uint8Array): Promise<void> {
  const ask = async (): Promise<KemError | undefined> => {
    try {
      const answer: unknown = await verifyPeer?.(new Uint8Array(key));
      if (answer === true) return undefined;
      const got = answer === false ? 'false' : `${describeType(answer)}, not true`;
      return new KemError('ERR_PEER_REJECTED', `verifyPeer returned ${got}`);
    } catch (cause) {
      return new KemError('ERR_PEER_REJECTED', 'verifyPeer threw', { cause });
    }
  };
  const refusal = link.ending ?? (await Promise.race([ask(), link.ended]));
  if (refusal) throw refusal;
}

/**
 * Starts a handshake, and as the responder reads its first message. That does not say which key the
 * client pinned, so each is tried until the tag fits.
 */
async function begin(link: Link, settings: Settings, primitives: Primitives) {
  const { initiator, keyPairs } = settings;
  const first = initiator ? undefined : await link.receive();
  for (let index = 0; ; index++) {
    const keyPair = keyPairs[index];
    const handshake = await Handshake.start({ ...settings, keyPair }, primitives);
    try {
      if (first) await handshake.read(first);
      return { handshake, keyPair };
    } catch (error) {
      handshake.destroy();
      const isWrongKey = error instanceof KemError && error.code === 'ERR_AUTHENTICATION_FAILED';
      if (!isWrongKey || index + 1 >= keyPairs.length) throw error;
    }
  }
}

/** To be called before this side's last frame of the opening, after which the peer need not wait. */
function endTurns(link: Link, { conduct: { limits } }: Settings): void {
  link.allowBacklog(limits.maxBufferedBytes + limits.maxMessageBytes);
}

async function shakeHands(link: Link, settings: Settings, primitives: Primitives) {
  const { handshake, keyPair } = await begin(link, settings, primitives);
  // The initiator decides before it reveals its own key. The responder waits for proof.
  let mustAsk = settings.pattern === 'pqXX' && settings.initiator;
  try {
    while (!handshake.isFinished) {
      if (handshake.isWriting) {
        const message = await handshake.write();
        if (handshake.isFinished && settings.pattern !== 'pqXX') endTurns(link, settings);
        await link.send(message);
      } else {
        await handshake.read(await link.receive());
      }
      if (mustAsk && handshake.peerStaticKey) {
        mustAsk = false;
        await askAboutPeer(link, settings, handshake.peerStaticKey);
      }
    }
    return {
      protocolName: handshake.protocolName,
      handshakeHash: new Uint8Array(handshake.transcript),
      localPublicKey: keyPair && new Uint8Array(keyPair.publicKey),
      peerPublicKey: handshake.peerStaticKey && new Uint8Array(handshake.peerStaticKey),
      ...(await handshake.split()),
    } satisfies Session;
  } finally {
    handshake.destroy();
  }
}

/**
 * The initiator's first record proves that it holds its keys and is not a replay. In pqXX the
 * responder answers, so that `connect` fails for a client whom `verifyPeer` turns away.
 */
async function confirm(link: Link, settings: Settings, session: Session): Promise<void> {
  const sendReady = async () => {
    endTurns(link, settings);
    await link.send(await sealRecord(session.sending, draftRecord(RecordType.Ready)));
  };
  const receiveReady = async () => {
    const record = await openRecord(session.receiving, await link.receive());
    if (!isBare(record, RecordType.Ready)) throw unexpectedRecord(record, 'a ready record');
  };
  await (settings.initiator ? sendReady() : receiveReady());
  if (settings.pattern !== 'pqXX' || !session.peerPublicKey) return;
  if (settings.initiator) return receiveReady();
  await askAboutPeer(link, settings, session.peerPublicKey);
  await sendReady();
}

/** Closures, since a Proxy such as Vue's cannot reach private fields. */
function present(channel: OpenChannel, session: Session): Channel & Record<typeof DONE, unknown> {
  const { protocolName, handshakeHash, localPublicKey, peerPublicKey } = session;
  return {
    protocolName,
    handshakeHash,
    localPublicKey,
    peerPublicKey,
    send: (message) => channel.send(message),
    close: () => channel.close(),
    abort: (reason) => channel.abort(reason),
    [Symbol.asyncIterator]: () => channel.inbox.iterate(),
    [DONE]: () => channel.done,
  };
}

async function open(link: Link, settings: Settings, primitives: Primitives): Promise<Channel> {
  const { limits, signal } = settings.conduct;
  const stopWatching = watchAbort(signal, (error) => link.abort(error, 'dropped'));
  const timer = startTimer(limits.handshakeTimeout, () => {
    const message = `The handshake did not end within ${limits.handshakeTimeout} ms (handshakeTimeout)`;
    const hint = settings.initiator
      ? ''
      : '. If accept was called late, it missed the first message.';
    link.abort(new KemError('ERR_TIMEOUT', message + hint), 'dropped');
  });
  let session: Session | undefined;
  try {
    session = await shakeHands(link, settings, primitives);
    await confirm(link, settings, session);
    if (link.ending?.code === 'ERR_TIMEOUT') throw link.ending;
    return present(new OpenChannel(link, session, settings.conduct), session);
  } catch (error) {
    session?.sending.destroy();
    session?.receiving.destroy();
    throw error;
  } finally {
    clearTimeout(timer);
    stopWatching();
  }
}

/** A peer that refuses a handshake only hangs up, so the likely reasons are named here. */
function explain(error: KemError, link: Link): KemError {
  if (error.code !== 'ERR_CONNECTION_LOST' || error.cause) return error;
  const refused = link.hangUp === 'failed';
  const hint = refused ? `. The peer refused this side's key or settings: ${MISMATCH_HINT}` : '';
  return connectionLost(`${error.message} during the handshake${hint}`, undefined, refused);
}

/** Failures that are no refusal, so that the peer may try again. */
const TRANSIENT: readonly string[] = ['ERR_CONNECTION_LOST', 'ERR_ABORTED'];

/** Takes over the transport before it first yields, and closes it on any failure. */
export async function establish(
  transport: ChannelTransport,
  options: ChannelOptions,
  initiator: boolean,
): Promise<Channel> {
  const link = new Link(transport);
  let settings: Settings | undefined;
  try {
    const primitives = nodePrimitives() ?? webPrimitives();
    settings = readOptions(options, initiator, link.canPing);
    return await open(link, settings, primitives);
  } catch (thrown) {
    const error = explain(asKemError(thrown), link);
    link.abort(error, TRANSIENT.includes(error.code) ? 'dropped' : 'failed');
    throw error;
  } finally {
    for (const { key } of settings?.psks ?? []) key.fill(0);
  }
}
