import { createCipheriv, createHash } from 'node:crypto';
import { ref } from '@vue/reactivity';
import { loadKem } from 'lattice-kem';
import { createRecipient, createSender, deriveKeyPair, open, seal } from 'lattice-kem/hpke';
import { describe, expect, test, vi } from 'vitest';
import { seededBytes } from '../support/random.js';
import { testedBackends } from '../support/requirements.js';
import { AEADS, describePlatforms, failure, hex, KDFS, text, withSecret } from './support.js';

const kem = await loadKem('X-Wing');
const { publicKey, secretKey } = kem.generateKeyPair();
const psk = { key: seededBytes('psk', 32), id: 'first' };
const FORGED = failure('ERR_AUTHENTICATION_FAILED');

async function contexts(options) {
  const sender = await createSender(kem, publicKey, options);
  return [sender, await createRecipient(kem, secretKey, sender.enc, options)];
}

function flipped(bytes, at) {
  return bytes.map((byte, index) => (index === at ? byte ^ 1 : byte));
}

describePlatforms(() => {
  describe.each([...AEADS.values()])('%s', (aead) => {
    test.each([0, 1, 64, 65_536, 65_537, 200_000])(
      '%i bytes come back in a buffer of their own',
      async (length) => {
        const plaintext = seededBytes('message', length);
        const sealed = await seal(kem, publicKey, plaintext, { aead });
        const opened = await open(kem, secretKey, sealed, { aead });
        expect(Buffer.compare(opened, seededBytes('message', length))).toBe(0);
        expect(Buffer.compare(opened, plaintext)).toBe(0);
        expect([sealed.buffer.byteLength, opened.buffer.byteLength]).toEqual([
          1136 + length,
          length,
        ]);
        expect([sealed.constructor, opened.constructor]).toEqual([Uint8Array, Uint8Array]);
      },
    );

    test('a message that is cut, lengthened or altered fails, and is left as it was', async () => {
      const sealed = await seal(kem, publicKey, 'hello', { aead });
      const forgeries = [
        ...[0, 1, 1119, 1120, 1135, 1136, 1140].map((length) => sealed.slice(0, length)),
        ...[0, 1087, 1088, 1120, 1124, 1125, 1140].map((at) => flipped(sealed, at)),
        Uint8Array.of(...sealed, 0),
        sealed.slice().fill(0, 1088, 1120), // a point of small order
      ];
      for (const forgery of forgeries) {
        const before = hex(forgery);
        await expect(open(kem, secretKey, forgery, { aead })).rejects.toMatchObject(FORGED);
        expect(hex(forgery)).toBe(before);
      }
      expect(text(await open(kem, secretKey, sealed, { aead }))).toBe('hello');
    });

    test('any other key or option fails', async () => {
      const options = { aead, info: 'info', aad: 'aad', psk };
      const sealed = await seal(kem, publicKey, 'hello', options);
      for (const change of [
        { info: 'other' },
        { info: undefined },
        { aad: 'other' },
        { aad: undefined },
        { kdf: 'SHAKE256' },
        { psk: undefined },
        { psk: { ...psk, id: 'second' } },
        { psk: { ...psk, key: flipped(psk.key, 31) } },
      ]) {
        await expect(open(kem, secretKey, sealed, { ...options, ...change })).rejects.toMatchObject(
          FORGED,
        );
      }
      const stranger = kem.generateKeyPair().secretKey;
      await expect(open(kem, stranger, sealed, options)).rejects.toMatchObject(FORGED);
      expect(text(await open(kem, secretKey, sealed, options))).toBe('hello');
    });

    test('calls that are not awaited count in order, and a failed one does not count', async () => {
      const [sender, recipient] = await contexts({ aead });
      const words = Array.from({ length: 300 }, (_, index) => 'same'.repeat(index % 2 || 500));
      const sealing = words.map((word) => [sender.seal(word), sender.seal(null).catch(String)]);
      const sealed = await Promise.all(sealing.map(([good]) => good));
      expect(new Set(sealed.map(hex)).size).toBe(words.length);

      const opening = sealed.map((message, index) => [
        recipient.open(sealed.at(index - 1)).catch(({ code }) => code),
        recipient.open(message.subarray(0, index % 20)).catch(({ code }) => code),
        recipient.open(message).then(text),
      ]);
      expect(await Promise.all(opening.flat())).toEqual(
        words.flatMap((word) => [FORGED.code, FORGED.code, word]),
      );
    });

    test.each([ArrayBuffer, SharedArrayBuffer])(
      'the caller may reuse an %o as soon as a call returns',
      async (Memory) => {
        /** Lends `call` copies of byte strings, and spoils them before its promise can settle. */
        function lending(call) {
          const loans = [];
          const result = call((bytes) => {
            const loan = new Uint8Array(new Memory(bytes.length));
            loan.set(bytes);
            loans.push(loan);
            return loan;
          });
          for (const loan of loans) loan.fill(7);
          return result;
        }
        const word = Buffer.from('word');
        const options = (lend) => ({
          aead,
          info: lend(word),
          psk: { key: lend(psk.key), id: lend(word) },
        });
        const once = (lend) => ({ ...options(lend), aad: lend(word) });
        const keep = (bytes) => bytes;

        const sealed = await lending((lend) => seal(kem, lend(publicKey), lend(word), once(lend)));
        expect(text(await open(kem, secretKey, sealed, once(keep)))).toBe('word');
        expect(text(await lending((lend) => open(kem, secretKey, lend(sealed), once(lend))))).toBe(
          'word',
        );

        const sender = await lending((lend) => createSender(kem, lend(publicKey), options(lend)));
        const recipient = await createRecipient(kem, secretKey, sender.enc, options(keep));
        const pair = await Promise.all(
          lending((lend) => [0, 1].map(() => sender.seal(lend(word), lend(word)))),
        );
        const opened = lending((lend) =>
          pair.map((message) => recipient.open(lend(message), lend(word))),
        );
        expect((await Promise.all(opened)).map(text)).toEqual(['word', 'word']);
      },
    );
  });
});

test('a failure of the platform’s cipher skips no nonce', async () => {
  const lookup = vi.spyOn(process, 'getBuiltinModule').mockReturnValue(undefined);
  const [sender, recipient] = await contexts({});
  lookup.mockRestore();
  const encrypt = vi.spyOn(crypto.subtle, 'encrypt').mockRejectedValueOnce(new Error('no memory'));
  const [lost, next] = await Promise.allSettled([sender.seal('lost'), sender.seal('next')]);
  encrypt.mockRestore();
  expect(lost.reason.message).toBe('no memory');
  expect(text(await recipient.open(next.value))).toBe('next');
});

test('the defaults are HKDF-SHA256 and AES-256-GCM, and a string is its UTF-8', async () => {
  const sealed = await seal(kem, kem.importPublicKey(publicKey), 'é🔑', { info: 'ü', aad: '' });
  const options = {
    kdf: 'HKDF-SHA256',
    aead: 'AES-256-GCM',
    info: Uint8Array.of(0xc3, 0xbc).buffer,
  };
  expect(hex(await open(kem, secretKey, new DataView(sealed.buffer), options))).toBe(
    'c3a9f09f9491',
  );
});

test('a key may be destroyed as soon as the call returns', async () => {
  const pair = kem.generateKeyPair();
  const opening = open(kem, pair.secretKey, await seal(kem, pair.publicKey, 'hello'));
  pair.secretKey.destroy();
  expect(text(await opening)).toBe('hello');
});

test('everything works behind a Proxy', async () => {
  const [proxiedKem, key] = [new Proxy(kem, {}), ref(secretKey).value];
  const sender = new Proxy(await createSender(proxiedKem, publicKey), {});
  const recipient = ref(await createRecipient(proxiedKem, key, sender.enc)).value;
  expect(text(await recipient.open(await sender.seal('hello')))).toBe('hello');
  expect(deriveKeyPair(proxiedKem, psk.key).publicKey).toEqual(
    deriveKeyPair(kem, psk.key).publicKey,
  );
});

test.each(['NewHope-1024-CCA', 'AKCN-E8-512-Q3329-CCA', 'FrodoKEM-640-AES', 'X25519+ML-KEM-512'])(
  '%s works under a kemId, which the keys and the message depend on',
  async (name) => {
    const other = await loadKem(name);
    const pair = deriveKeyPair(other, psk.key, { kemId: 0xff00 });
    expect(hex(deriveKeyPair(other, psk.key, { kemId: 0xff01 }).publicKey)).not.toBe(
      hex(pair.publicKey),
    );
    const sealed = await seal(other, pair.publicKey, 'hello', { kemId: 0xff00 });
    expect(text(await open(other, pair.secretKey, sealed, { kemId: 0xff00 }))).toBe('hello');
    await expect(open(other, pair.secretKey, sealed, { kemId: 0xff01 })).rejects.toMatchObject(
      FORGED,
    );
  },
);

describe.each(testedBackends())('%s', (backend) => {
  // No official vector joins a one-stage KDF with a pre-shared key, or with export-only.
  const counting = (from) => Uint8Array.from({ length: 32 }, (_, index) => from + index);
  const fixed = withSecret('X-Wing', backend, counting(0));

  test('SHAKE256 exports its check value', async () => {
    const sender = await createSender(fixed, publicKey, {
      kdf: 'SHAKE256',
      aead: 'export-only',
      info: 'info',
    });
    expect(hex(await sender.export('', 32))).toBe(
      'e7a542939f5c813ee2acf45dfea0f6fe11aaed637ffe2b3c529767d3c59f3312',
    );
  });

  test('SHAKE256 with a pre-shared key gives its check value as the key', async () => {
    const options = {
      kdf: 'SHAKE256',
      aead: 'ChaCha20-Poly1305',
      info: 'info',
      psk: { key: counting(32), id: 'id' },
    };
    const input = [
      '\0\x20',
      counting(32),
      '\0\x20',
      counting(0),
      'HPKE-v1HPKE\x64\x7a\0\x11\0\x03',
      '\0\x06secret\0\x6c',
      '\x01\0\x02id\0\x04info',
    ];
    const secrets = input
      .reduce((xof, part) => xof.update(part), createHash('shake256', { outputLength: 108 }))
      .digest();
    const key = secrets.subarray(0, 32);
    expect(hex(key)).toBe('b70fe15265653c67f90954f622401879029697d7ae74cfcea946ae98f124ac9c');
    const cipher = createCipheriv('chacha20-poly1305', key, secrets.subarray(32, 44));
    const expected = Buffer.concat([cipher.update('hello'), cipher.final(), cipher.getAuthTag()]);
    expect(hex(await seal(fixed, publicKey, 'hello', options))).toBe(hex(expected));
  });

  test.each([...KDFS.values()])(
    '%s agrees with the other backends on long inputs and exports',
    async (kdf) => {
      const long = seededBytes('long', 65_535);
      const options = { kdf, info: long, psk: { key: long, id: long } };
      const sender = await createSender(await loadKem('X-Wing', { backend }), publicKey, options);
      const recipient = await createRecipient(kem, secretKey, sender.enc, options);
      for (const [context, length] of [
        [long, 0],
        [long, 65],
        ['', 8160],
      ]) {
        const secret = await sender.export(context, length);
        expect([secret.length, hex(secret)]).toEqual([
          length,
          hex(await recipient.export(context, length)),
        ]);
      }
    },
  );
});
