import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { loadKem, schemes } from 'lattice-kem';
import { encapsulateWithCoins } from 'lattice-kem/hazmat';
import { describe, expect, test } from 'vitest';
import { nodePrimitives } from '../../src/base/platform/node.js';
import { webPrimitives } from '../../src/base/platform/web.js';
import { Handshake } from '../../src/channel/handshake.js';
import { outsideVectors } from '../support/requirements.js';
import { KNOWN_ANSWER } from './known-answer.js';
import { hex, onBothProviders } from './support.js';

const folder = outsideVectors('pqnoise');
const cases = folder
  ? JSON.parse(readFileSync(`${folder}/transcripts.json`, 'utf8')).cases
  : [KNOWN_ANSWER];
const bytes = (text) => Buffer.from(text, 'hex');

/** A scheme that takes its seeds and coins from `draw`. */
async function scripted(noiseName, draw) {
  const kem = await loadKem(
    schemes.find(({ name }) => name.replaceAll('-', '') === noiseName).name,
  );
  return {
    ...kem,
    generateKeyPair: () => kem.keyPairFromSeed(draw(kem.lengths.seed)),
    encapsulateAsync: async (key) => encapsulateWithCoins(kem, key, draw(kem.lengths.coins)),
  };
}

async function startParties(vector, draw) {
  const [, pattern, modifiers, kems, bits] = vector.protocolName.match(
    /^Noise_(pq..)(.*)_(.+)_AESGCM_SHA(\d+)$/,
  );
  const ephemeralKem = await scripted(kems.split('+')[0], draw);
  const staticKem = await scripted(kems.split('+').at(-1), draw);
  const [initiatorKeys, responderKeys] = [
    vector.initiatorStaticSeed,
    vector.responderStaticSeed,
  ].map((seed) => seed && staticKem.keyPairFromSeed(bytes(seed)));
  const psks = (modifiers.match(/\d/g) ?? []).map((position, index) => ({
    position: Number(position),
    key: bytes(vector.psks[index]),
  }));
  const prologue = bytes(vector.prologue);
  const common = { pattern, ephemeralKem, staticKem, hash: `SHA-${bits}`, prologue, psks };
  const pinned = pattern === 'pqNK' ? { bytes: responderKeys.publicKey } : undefined;
  const primitives = nodePrimitives() ?? webPrimitives();
  return Promise.all([
    Handshake.start({ ...common, initiator: true, keyPair: initiatorKeys, pinned }, primitives),
    Handshake.start({ ...common, initiator: false, keyPair: responderKeys }, primitives),
  ]);
}

describe("clatter's transcripts", () => {
  onBothProviders(() => {
    test.each(cases)('$protocolName matches byte for byte', async (vector) => {
      let random: Buffer;
      const parties = await startParties(vector, (length) => {
        const drawn = random.subarray(0, length);
        random = random.subarray(length);
        return drawn;
      });
      for (const [index, step] of vector.handshake.entries()) {
        const [writer, reader] = index % 2 ? parties.toReversed() : parties;
        const payload = bytes(step.payload);
        random = bytes(step.random);
        const message = await writer.write(payload);
        expect(random.length).toBe(0);
        expect(message.length).toBe(step.length);
        expect(createHash('sha256').update(message).digest('hex')).toBe(step.sha256);
        expect(hex(await reader.read(message, payload.length))).toBe(step.payload);
        expect(parties.map((party) => hex(party.state.transcript))).toEqual([step.h, step.h]);
      }
      for (const party of parties) {
        expect(party.isFinished).toBe(true);
        expect(party.protocolName).toBe(vector.protocolName);
        expect(hex(party.state.transcript)).toBe(vector.handshakeHash);
      }
      const ciphers = await Promise.all(parties.map((party) => party.split()));
      for (const { from, rekey, payload, message } of vector.transport) {
        const [{ sending }, { receiving }] = from === 'initiator' ? ciphers : ciphers.toReversed();
        if (rekey) await Promise.all([sending.rekey(), receiving.rekey()]);
        expect(hex(await sending.seal(bytes(payload)))).toBe(message);
        expect(hex(await receiving.open(bytes(message)))).toBe(payload);
      }
    });
  });
});
