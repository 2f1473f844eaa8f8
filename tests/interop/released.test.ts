// Holds the working tree against the last release: its programs, keys and peers must go on working.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { fromRoot } from '../../scripts/lib/paths.js';
import { importReleased, releasedPackage } from '../../scripts/lib/released.js';
import { PUBLIC_STATE, SECRET_STATE } from '../../src/core/key-objects.js';
import { wsPair } from '../channel/sockets.js';
import { drain, echo, hex, PATTERNS } from '../channel/support.js';
import { seededBytes } from '../support/random.js';
import { testedBackends } from '../support/requirements.js';

const folder = await releasedPackage();
const entries = readdirSync(join(folder, 'src/entries')).map((file) => file.replace('.ts', ''));
const importCurrent = (name) =>
  import(/* @vite-ignore */ `lattice-kem/${name}`.replace('/index', ''));

async function version(importEntry) {
  const modules = await Promise.all(entries.map((name) => importEntry(name)));
  return Object.fromEntries(entries.map((name, index) => [name, modules[index]]));
}
const [old, current] = [await version(importReleased), await version(importCurrent)];
const DIRECTIONS = [
  ['the release to the working tree', old, current],
  ['the working tree to the release', current, old],
];
const load = ({ index }, name, backend?) => index.loadKem(name, { allowInsecure: true, backend });

describe('the interface', () => {
  test.each(entries)('%s has every released export', (name) => {
    const kinds = (entry) => Object.entries(entry).map(([key, value]) => `${key}: ${typeof value}`);
    expect(kinds(old[name])).not.toEqual([]);
    expect(kinds(current[name])).toEqual(expect.arrayContaining(kinds(old[name])));
  });

  test('every released error code is still declared, and still raised somewhere', () => {
    const codesIn = (path) => readFileSync(path, 'utf8').match(/\bERR_[A-Z_]+/g) ?? [];
    const released = codesIn(join(folder, 'dist/types/errors.d.ts'));
    const scripts = readdirSync(fromRoot('dist/web')).map((file) => fromRoot('dist/web', file));
    expect(released).toContain('ERR_INVALID_TYPE');
    expect(codesIn(fromRoot('dist/types/errors.d.ts'))).toEqual(expect.arrayContaining(released));
    expect(scripts.flatMap(codesIn)).toEqual(expect.arrayContaining(released));
  });

  test('every released scheme is listed as it was, and its Kem keeps its members', async () => {
    expect(current.index.schemes).toEqual(expect.arrayContaining([...old.index.schemes]));
    const [before, now] = [await load(old, 'X-Wing'), await load(current, 'X-Wing')];
    expect(Object.keys(now)).toEqual(expect.arrayContaining(Object.keys(before)));
  });
});

const named = old.index.schemes.map(({ name }) => name);

describe.each(DIRECTIONS)('from %s', (_, writer, reader) => {
  test.each([...named, ...named.map((name) => `X25519+${name}`)])(
    '%s: seeds, keys and ciphertexts pass',
    async (name) => {
      const [from, to] = [await load(writer, name), await load(reader, name)];
      const seed = seededBytes(name, from.lengths.seed);
      const { publicKey, secretKey } = from.keyPairFromSeed(seed);
      const stored = [secretKey.export(), secretKey.exportSeed()].filter(Boolean);
      const { ciphertext, sharedSecret } = from.encapsulate(publicKey);

      const regrown = to.keyPairFromSeed(seed);
      expect(hex(regrown.publicKey)).toBe(hex(publicKey));
      for (const key of [regrown.secretKey, ...stored.map((bytes) => to.importSecretKey(bytes))]) {
        expect(to.decapsulate(ciphertext, key)).toEqual(sharedSecret);
      }
      const answer = to.encapsulate(to.importPublicKey(publicKey));
      expect(from.decapsulate(answer.ciphertext, secretKey)).toEqual(answer.sharedSecret);
    },
  );

  test.each(['ML-KEM-512', 'ML-KEM-768', 'ML-KEM-1024', 'X-Wing'])(
    '%s: key files pass in every format and form',
    async (name) => {
      const [from, to] = [await load(writer, name), await load(reader, name)];
      const { publicKey, secretKey } = from.generateKeyPair();
      for (const format of ['pem', 'der', 'jwk']) {
        const file = writer.keys.writePublicKey(from, publicKey, format);
        expect(reader.keys.readPublicKey(to, file).export()).toEqual(publicKey);
        const seedOnly = name === 'X-Wing' || format === 'jwk';
        for (const form of seedOnly ? [undefined] : [undefined, 'seed', 'expanded', 'both']) {
          const secret = writer.keys.writeSecretKey(from, secretKey, format, { form });
          expect(reader.keys.readSecretKey(to, secret).export()).toEqual(secretKey.export());
        }
      }
    },
  );

  const setups = PATTERNS.flatMap((pattern) => [
    [pattern, 'X-Wing', undefined, {}],
    [pattern, 'ML-KEM-768', 'NewHope-USENIX', { psk: seededBytes('psk', 32), hash: 'SHA-512' }],
    [pattern, 'X25519+FrodoKEM-640-AES', undefined, { prologue: 'version 1' }],
  ]);

  test.each(setups)(
    'a %s client on %s talks to a server',
    async (pattern, name, ephemeral, more) => {
      async function side(from) {
        const kem = await load(from, name);
        const ephemeralKem = ephemeral && (await load(from, ephemeral));
        return { keyPair: kem.generateKeyPair(), options: { pattern, kem, ephemeralKem, ...more } };
      }
      const [near, far] = [await side(writer), await side(reader)];
      const mutual = (own, peer) => ({
        keyPair: own.keyPair,
        verifyPeer: (key) => hex(key) === hex(peer.keyPair.publicKey),
      });
      const [clientKeys, serverKeys] = {
        pqNN: [{}, {}],
        pqNK: [{ peerPublicKey: far.keyPair.publicKey }, { keyPair: far.keyPair }],
        pqXX: [mutual(near, far), mutual(far, near)],
      }[pattern];
      const sockets = await wsPair();
      const [client, server] = await Promise.all([
        writer.channel.connect(sockets.client, { ...near.options, ...clientKeys }),
        reader.channel.accept(sockets.server, { ...far.options, ...serverKeys }),
      ]);
      expect(client.handshakeHash).toEqual(server.handshakeHash);

      const messages = ['text', new Uint8Array(0), seededBytes('long', 200_000)];
      const [served, received] = [echo(server), drain(client)];
      for (const message of messages) await client.send(message);
      await Promise.all([client.close(), served]);
      expect(await received).toEqual({ messages, end: 'closed' });
    },
  );
});

// Two copies of the package hand each other prepared keys under these symbols.
describe.each(testedBackends())('the prepared forms on %s', (backend) => {
  test.each(named)('%s: are the release’s for as long as their version is', async (name) => {
    async function forms(from, on) {
      const kem = await load(from, name, on);
      const { publicKey, secretKey } = kem.keyPairFromSeed(seededBytes(name, kem.lengths.seed));
      const states = [
        kem.importPublicKey(publicKey)[PUBLIC_STATE]?.(),
        secretKey[SECRET_STATE]?.(),
      ];
      return states.map((state) => state && hex(state.prepared));
    }
    const [before, now] = [await forms(old, 'wasm-simd'), await forms(current, backend)];
    expect(now).toEqual([expect.any(String), expect.any(String)]);
    const changed = before.some((form, index) => form !== undefined && form !== now[index]);
    expect(changed, 'raise the version in src/core/key-objects.ts').toBe(false);
  });
});
