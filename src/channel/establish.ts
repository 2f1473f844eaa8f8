// Runs a handshake over a link, and turns it into a channel.
import { equalBytes } from '../base/bytes.js';
import { describeType, KemError, type KemErrorCode } from '../base/errors.js';
import { nodePrimitives } from '../base/platform/node.js';
import type { Primitives } from '../base/platform/primitives.js';
import { webPrimitives } from '../base/platform/web.js';
import { watchAbort } from './abort.js';
import { Handshake, MISMATCH_HINT } from './handshake.js';
import { asKemError, connectionLost, Link } from './link.js';
import { OpenChannel } from './open-channel.js';
import { readOptions, type Settings } from './options.js';
import { isBare, newRecord, RecordType, unexpectedRecord } from './records.js';
import { ATTACH_STREAM } from './streams.js';
import type { Channel, ChannelOptions, ChannelTransport } from './types.js';
import { startTimer } from './waiting.js';

/** Frames may come in a burst, faster than WebCrypto opens them. */
const BACKLOG_SLACK_BYTES = 8 << 20;

/** The failures that turn the peer down. After any other, it may well succeed if it tries again. */
const REFUSALS: KemErrorCode[] = ['ERR_AUTHENTICATION_FAILED', 'ERR_PROTOCOL', 'ERR_PEER_REJECTED'];

/** Checks the pins, and then asks the application for only as long as the link lasts. */
async function checkPeer(link: Link, settings: Settings, key: Uint8Array): Promise<void> {
  const { trusted, verifyPeer = () => true } = settings;
  if (trusted && !trusted.some(({ bytes }) => equalBytes(bytes, key))) {
    throw new KemError('ERR_PEER_REJECTED', "The peer's key is not pinned in peerPublicKey");
  }
  const ask = async (): Promise<KemError | undefined> => {
    try {
      const answer: unknown = await verifyPeer(new Uint8Array(key));
      if (answer === true) return undefined;
      const got = answer === false ? 'false' : `${describeType(answer)}, not true`;
      return new KemError('ERR_PEER_REJECTED', `verifyPeer returned ${got}`);
    } catch (cause) {
      // Nothing was decided about the key, so the peer must not be told that it was refused.
      const error = new KemError('ERR_PEER_REJECTED', 'verifyPeer threw', { cause });
      link.hangUp('dropped', error);
      return error;
    }
  };
  const refusal = link.ending ?? (await Promise.race([ask(), link.ended.promise]));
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
function endTurns(link: Link, { local }: Settings): void {
  link.backlogLimit = local.maxBufferedBytes + local.maxMessageBytes + BACKLOG_SLACK_BYTES;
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
        await checkPeer(link, settings, handshake.peerStaticKey);
      }
    }
    link.ciphers = await handshake.split();
    return {
      protocolName: handshake.protocolName,
      handshakeHash: new Uint8Array(handshake.state.transcript),
      localPublicKey: keyPair?.publicKey,
      peerPublicKey: handshake.peerStaticKey && new Uint8Array(handshake.peerStaticKey),
    };
  } finally {
    handshake.destroy();
  }
}

/**
 * The initiator's first record proves that it holds its keys and is not a replay. In pqXX the
 * responder answers, so that `connect` fails for a client whose key it turns away.
 */
async function confirm(link: Link, settings: Settings, peerKey?: Uint8Array) {
  const sendReady = () => {
    endTurns(link, settings);
    return link.sendRecord(newRecord(RecordType.Ready));
  };
  const receiveReady = async () => {
    const record = await link.receiveRecord();
    if (!isBare(record, RecordType.Ready)) throw unexpectedRecord(record, 'a ready record');
  };
  await (settings.initiator ? sendReady() : receiveReady());
  if (settings.pattern !== 'pqXX' || !peerKey) return;
  if (settings.initiator) return receiveReady();
  await checkPeer(link, settings, peerKey);
  await sendReady();
}

async function open(link: Link, settings: Settings, primitives: Primitives): Promise<Channel> {
  const { handshakeTimeout, signal } = settings.local;
  const stopWatching = watchAbort(signal, (error) => link.hangUp('dropped', error));
  const timer = startTimer(handshakeTimeout, () => {
    const message = `The handshake did not end within ${handshakeTimeout} ms (handshakeTimeout)`;
    const hint = '. If accept was called late, it missed the first message.';
    link.hangUp('dropped', new KemError('ERR_TIMEOUT', message + (settings.initiator ? '' : hint)));
  });
  try {
    const identity = await shakeHands(link, settings, primitives);
    await confirm(link, settings, identity.peerPublicKey);
    if (link.ending?.code === 'ERR_TIMEOUT') throw link.ending;
    const channel = new OpenChannel(link, settings.local);
    // Closures, since a Proxy such as Vue's cannot reach private fields.
    return {
      ...identity,
      send: (message) => channel.send(message),
      close: () => channel.close(),
      drain: () => channel.drain(),
      abort: (reason) => channel.abort(reason),
      [Symbol.asyncIterator]: () => channel.inbox.iterate(),
      [ATTACH_STREAM]: (hasWriter: () => boolean) => channel.attachStream(hasWriter),
    } as Channel;
  } finally {
    clearTimeout(timer);
    stopWatching();
  }
}

/** A peer that refuses a handshake only hangs up, so the likely reasons are named here. */
function explain(error: KemError, refused: boolean): KemError {
  if (error.code !== 'ERR_CONNECTION_LOST' || error.cause) return error;
  const hint = refused ? `. The peer refused this side's key or settings: ${MISMATCH_HINT}` : '';
  return connectionLost(`${error.message} during the handshake${hint}`, undefined, refused);
}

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
    settings = readOptions(options, initiator);
    return await open(link, settings, primitives);
  } catch (thrown) {
    const error = explain(asKemError(thrown), link.isMarkedFailed);
    link.hangUp(REFUSALS.includes(error.code) ? 'failed' : 'dropped', error);
    throw error;
  } finally {
    for (const { key } of settings?.psks ?? []) key.fill(0);
  }
}
