// Runs a handshake over a link, and turns it into a channel.
import { describeType, KemError } from '../errors.js';
import { nodePrimitives } from '../platform/node.js';
import type { Primitives } from '../platform/primitives.js';
import { webPrimitives } from '../platform/web.js';
import { watchAbort } from './abort.js';
import { Handshake, MISMATCH_HINT } from './handshake.js';
import { Link } from './link.js';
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
import type { Channel, ChannelOptions, ChannelSocket } from './types.js';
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

async function shakeHands(link: Link, settings: Settings, primitives: Primitives) {
  const handshake = await Handshake.start(settings, primitives);
  // The initiator decides before it reveals its own key. The responder waits for proof.
  let mustAsk = settings.pattern === 'pqXX' && settings.initiator;
  try {
    while (!handshake.isFinished) {
      if (handshake.isWriting) await link.send(await handshake.write());
      else await handshake.read(await link.receive());
      if (mustAsk && handshake.peerStaticKey) {
        mustAsk = false;
        await askAboutPeer(link, settings, handshake.peerStaticKey);
      }
    }
    return {
      protocolName: handshake.protocolName,
      handshakeHash: new Uint8Array(handshake.transcript),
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
  const sendReady = async () =>
    link.send(await sealRecord(session.sending, draftRecord(RecordType.Ready)));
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

async function open(link: Link, settings: Settings, primitives: Primitives): Promise<Channel> {
  const { limits, signal } = settings;
  link.backlogLimit = limits.maxBufferedBytes + limits.maxMessageBytes;
  const stopWatching = watchAbort(signal, (error) => link.abort(error));
  const timer = startTimer(limits.handshakeTimeout, () => {
    const message = `The handshake did not end within ${limits.handshakeTimeout} ms (handshakeTimeout)`;
    const hint = settings.initiator
      ? ''
      : '. If accept was called late, it missed the first message.';
    link.abort(new KemError('ERR_TIMEOUT', message + hint));
  });
  let session: Session | undefined;
  try {
    session = await shakeHands(link, settings, primitives);
    await confirm(link, settings, session);
    if (link.ending?.code === 'ERR_TIMEOUT') throw link.ending;
    return new OpenChannel(link, session, limits, signal);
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
  if (error.code !== 'ERR_CONNECTION_LOST' || !link.hasSent || error.cause) return error;
  const message = `${error.message}, during the handshake. The peer may have refused it: ${MISMATCH_HINT}`;
  return new KemError(error.code, message);
}

/** Takes over the socket before it first yields, and closes it on any failure. */
export async function establish(
  socket: ChannelSocket,
  options: ChannelOptions,
  initiator: boolean,
): Promise<Channel> {
  const link = new Link(socket);
  let settings: Settings | undefined;
  try {
    const primitives = nodePrimitives() ?? webPrimitives();
    settings = readOptions(options, initiator);
    return await open(link, settings, primitives);
  } catch (thrown) {
    const error = explain(asKemError(thrown), link);
    link.abort(error);
    throw error;
  } finally {
    for (const { key } of settings?.psks ?? []) key.fill(0);
  }
}
