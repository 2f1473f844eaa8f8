// The peer is clatter under a record layer written from docs/reference/channel-wire.md alone.
import { randomBytes } from 'node:crypto';
import { on } from 'node:events';
import { loadKem } from 'lattice-kem';
import { accept, connect } from 'lattice-kem/channel';
import { describe, expect, test } from 'vitest';
import { wsPair } from '../channel/sockets.js';
import { echo, hex, kem, onBothProviders, PATTERNS } from '../channel/support.js';
import { peers } from './rust-peers.js';

const [READY, BYTES, TEXT, PART, CLOSE, CREDIT, DRAIN] = [0, 1, 2, 3, 4, 5, 7];
const BODY = 65518;
const EMPTY = Buffer.alloc(0);

class ClatterPeer {
  received = 0;

  constructor(socket, party) {
    this.socket = socket;
    this.party = party;
    this.frames = on(socket, 'message');
  }

  async #frame() {
    return (await this.frames.next()).value[0];
  }

  async handshake(pattern, initiator) {
    for (let writing = initiator; !this.party.handshake_hash(); writing = !writing) {
      if (writing) this.socket.send(this.party.write(EMPTY));
      else expect(this.party.read(await this.#frame()).length).toBe(0);
    }
    for (const sending of pattern === 'pqXX' ? [initiator, !initiator] : [initiator]) {
      if (sending) this.send(READY);
      else expect(await this.receive()).toEqual([READY, '']);
    }
  }

  send(type, body = EMPTY) {
    this.socket.send(this.party.write(Buffer.concat([Buffer.of(type), body])));
  }

  async receive() {
    const record = this.party.read(await this.#frame());
    if (record[0] === CREDIT) return this.receive();
    if ([BYTES, TEXT, PART].includes(record[0])) this.received += record.length - 1 + 256;
    return [record[0], hex(record.subarray(1))];
  }

  async awaitCredit() {
    expect(this.party.read(await this.#frame())[0]).toBe(CREDIT);
  }

  sendCredit() {
    const body = Buffer.alloc(16);
    body.writeBigUInt64BE(BigInt(this.received));
    body.writeBigUInt64BE(BigInt(this.received + 1e6), 8);
    this.send(CREDIT, body);
  }
}

async function meet({ pattern, role, psk, hash = 'SHA-256', ephemeral = 'ML-KEM-768' }) {
  const weStart = role === 'connect';
  const builder = peers.clatter(Buffer.from('lattice-kem flow control 1\0interop'), psk);
  const theirKey = builder.public_key();
  const keyPair = kem.generateKeyPair();
  if (pattern === 'pqNK' && !weStart) builder.pin_peer(keyPair.publicKey);
  const keys = {
    pqNN: {},
    pqNK: weStart ? { peerPublicKey: theirKey } : { keyPair },
    pqXX: { keyPair, verifyPeer: (key) => hex(key) === hex(theirKey) },
  }[pattern];
  const modifier = psk ? `psk${pattern === 'pqXX' ? 3 : 2}` : '';
  const kems = ephemeral === 'ML-KEM-768' ? 'MLKEM768' : 'MLKEM512+MLKEM768';
  const name = `Noise_${pattern}${modifier}_${kems}_AESGCM_${hash.replace('-', '')}`;
  const ephemeralKem = await loadKem(ephemeral);
  const options = { pattern, kem, ephemeralKem, psk, hash, prologue: 'interop', ...keys };

  const { client, server } = await wsPair();
  const peer = new ClatterPeer(weStart ? server : client, builder.build(name, !weStart));
  const [channel] = await Promise.all([
    weStart ? connect(client, options) : accept(server, options),
    peer.handshake(pattern, !weStart),
  ]);
  expect(channel.protocolName).toBe(name);
  expect(hex(channel.handshakeHash)).toBe(hex(peer.party.handshake_hash()));
  if (pattern === 'pqXX') {
    expect(hex(channel.peerPublicKey)).toBe(hex(theirKey));
    expect(hex(peer.party.peer_public_key())).toBe(hex(keyPair.publicKey));
  }
  return { peer, channel, echoing: echo(channel).then(() => channel.close()) };
}

const suites = PATTERNS.flatMap((pattern) => [
  ...['SHA-256', 'SHA-512'].flatMap((hash) => [
    { label: `${pattern} with ${hash}`, pattern, hash },
    { label: `${pattern} with ${hash} and a psk`, pattern, hash, psk: randomBytes(32) },
  ]),
  ...(pattern === 'pqNN'
    ? []
    : [{ label: `${pattern} with two KEMs`, pattern, ephemeral: 'ML-KEM-512' }]),
]);

onBothProviders(() => {
  describe.each(['connect', 'accept'])('%s with clatter', (role) => {
    test.each(suites)('$label', async (suite) => {
      const { peer, echoing } = await meet({ ...suite, role });
      const records = [
        [TEXT, Buffer.from('grüß 😀')],
        [BYTES, EMPTY],
        [PART, randomBytes(BODY)],
        [BYTES, randomBytes(5)],
        [CLOSE, EMPTY],
      ];
      peer.sendCredit();
      await peer.awaitCredit();
      for (const record of records) peer.send(...record);
      for (const [type, body] of records) expect(await peer.receive()).toEqual([type, hex(body)]);
      peer.sendCredit();
      await echoing;
    });

    test('a drain asks for a close', async () => {
      const { peer, channel } = await meet({ pattern: 'pqNN', role });
      const draining = channel.drain();
      expect(await peer.receive()).toEqual([DRAIN, '']);
      peer.send(CLOSE);
      expect(await peer.receive()).toEqual([CLOSE, '']);
      await draining;
    });
  });
});
