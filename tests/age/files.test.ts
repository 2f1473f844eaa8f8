import { ref } from '@vue/reactivity';
import { loadKem } from 'lattice-kem';
import { decrypt, decryptStream, encrypt, encryptStream, openFile } from 'lattice-kem/age';
import { writePublicKey, writeSecretKey } from 'lattice-kem/keys';
import { subtle } from 'lattice-kem/webcrypto';
import { describe, expect, test } from 'vitest';
import { failure, text } from '../hpke/support.js';
import { seededBytes } from '../support/random.js';
import { testedBackends } from '../support/requirements.js';
import { CHUNK, EDGES, feed, kem, person, same, through } from './support.js';

const [alice, bob, carol] = ['alice', 'bob', 'carol'].map(person);
const FORGED = failure('ERR_AUTHENTICATION_FAILED');
const contents = seededBytes('contents', 18 * CHUNK);
const SEALED_CHUNK = CHUNK + 16;

const readAll = async (identities, file) => {
  const opened = await openFile(identities, new Blob([file]));
  return opened.read(0, opened.size);
};

describe('round trips', () => {
  test.each(EDGES)('%i bytes pass from each writer to each reader', async (length) => {
    const plaintext = contents.subarray(0, length);
    const whole = await encrypt(alice.publicKey, plaintext);
    const streamed = await through(encryptStream(alice.publicKey), plaintext, [CHUNK, 5, 99_991]);
    expect([whole.buffer.byteLength, streamed.length]).toEqual([whole.length, whole.length]);
    const opened = await decrypt(alice.secretKey, streamed);
    expect([opened.buffer.byteLength, same(opened, plaintext)]).toEqual([length, true]);
    expect(same(await through(decryptStream(alice.secretKey), whole), plaintext)).toBe(true);
    expect(same(await readAll(alice.secretKey, whole), plaintext)).toBe(true);
  });

  test('armor comes back at every length of its last line, also with CRLF and spaces around', async () => {
    for (const length of [...Array(49).keys(), 2 * CHUNK]) {
      const plaintext = contents.subarray(0, length);
      const options = { armor: true };
      const whole = text(await encrypt(alice.publicKey, plaintext, options));
      expect(whole).toMatch(
        /^-----BEGIN AGE ENCRYPTED FILE-----\n(.{64}\n)+.{0,64}\n?-----END.*\n$/,
      );
      const mailed = Buffer.from(`\r\n \t\n${whole.replaceAll('\n', '\r\n')} \n`);
      const streamed = await through(encryptStream(alice.publicKey, options), plaintext, [999]);
      expect(streamed.length).toBe(whole.length);
      expect(same(await decrypt(alice.secretKey, text(streamed)), plaintext)).toBe(true);
      const opened = await through(decryptStream(alice.secretKey), mailed, [length + 61]);
      expect(same(opened, plaintext)).toBe(true);
    }
  });

  test.each(testedBackends())('%s agrees with the default', async (backend) => {
    const plaintext = contents.subarray(0, 2 * CHUNK + 77);
    const there = await encrypt(alice.publicKey, plaintext, { backend });
    const back = await encrypt(alice.publicKey, await decrypt(alice.secretKey, there));
    expect(same(await decrypt(alice.secretKey, back, { backend }), plaintext)).toBe(true);
  });

  test('no two files share a key or a nonce', async () => {
    const files = await Promise.all([0, 1].map(() => encrypt(alice.publicKey, new Uint8Array(32))));
    const [one, other] = files.map((file) => Buffer.from(file.subarray(-64)).toString('hex'));
    expect(one.slice(0, 32)).not.toBe(other.slice(0, 32));
    // The header of one with the payload of the other opens only if their keys are the same.
    const spliced = Buffer.concat([files[0].subarray(0, -64), files[1].subarray(-64)]);
    await expect(decrypt(alice.secretKey, spliced)).rejects.toMatchObject(FORGED);
  });
});

describe('keys', () => {
  test('every form of recipient and of identity works, in one list', async () => {
    const team = Array.from({ length: 6 }, (_, index) => person(`member ${index}`));
    const cryptoKeys = await subtle.generateKey('MLKEM768-X25519', false, [
      'encapsulateBits',
      'decapsulateBits',
    ]);
    const recipients = [
      team[0].publicKey.buffer,
      ref(kem.importPublicKey(team[1].publicKey)).value,
      `# The team\r\n${team[2].recipient}\r\n\r\n# ${bob.recipient}\r\n${team[3].recipient}`,
      Buffer.from(writePublicKey(kem, team[4].publicKey, 'pem')),
      writePublicKey(kem, team[5].publicKey, 'der'),
      cryptoKeys.publicKey,
    ];
    const file = await encrypt(recipients, 'é🔑');
    for (const identities of [
      team[0].identity,
      ref(team[1].secretKey).value,
      `${bob.identity}\n${team[2].identity}\n`,
      [bob.secretKey, Buffer.from(team[3].identity)],
      writeSecretKey(kem, team[4].secretKey, 'pem'),
      writeSecretKey(kem, team[5].secretKey, 'der'),
      cryptoKeys.privateKey,
    ]) {
      expect(text(await decrypt(identities, file))).toBe('é🔑');
    }
    await expect(decrypt(bob.secretKey, file)).rejects.toMatchObject(
      failure('ERR_NO_MATCHING_KEY', /encrypted to post-quantum keys$/),
    );
  });

  test('the last of 1,024 recipients decrypts, and one more is refused', async () => {
    const others = Array(1023).fill(kem.importPublicKey(bob.publicKey));
    const file = await encrypt([...others, alice.publicKey], 'hello');
    expect(text(await readAll(alice.secretKey, file))).toBe('hello');
    await expect(encrypt([...others, alice.publicKey, carol.publicKey], '')).rejects.toMatchObject(
      failure('ERR_INPUT_TOO_LARGE', /1024 recipients, got 1025/),
    );
  });

  test('a wrong key is refused, and never left out or shown', async () => {
    const foreign = (await loadKem('X25519MLKEM768')).generateKeyPair();
    const foreignPublic = (await loadKem('X25519MLKEM768')).importPublicKey(foreign.publicKey);
    const destroyed = kem.generateKeyPair().secretKey;
    destroyed.destroy();
    const classical = 'age1zvkyg2lqzraa2lnjvqej32nkuu0ues2s82hzrye869xeexvn73equnujwj';
    const file = await encrypt(alice.publicKey, 'hello');
    const to = (recipient) => encrypt([alice.publicKey, recipient], 'hello');
    const by = (identity) => decrypt([alice.secretKey, identity], file);
    for (const [call, code, message] of [
      [() => encrypt([], ''), 'ERR_INVALID_KEY', /empty list/],
      [() => decrypt([], file), 'ERR_INVALID_KEY', /empty list/],
      [() => to(classical), 'ERR_INVALID_KEY', /not post-quantum/],
      [() => to(`${bob.recipient}\n${classical}`), 'ERR_INVALID_KEY', /not post-quantum/],
      [() => to(bob.identity), 'ERR_INVALID_KEY', /secret/],
      [() => to(bob.secretKey), 'ERR_INVALID_KEY', /got a secret key/],
      [() => to(foreignPublic), 'ERR_INVALID_KEY', /X25519MLKEM768/],
      [() => to(bob.publicKey.slice().fill(0, 1184)), 'ERR_INVALID_KEY'],
      [() => to(bob.publicKey.subarray(1)), 'ERR_INVALID_ENCODING'],
      [() => to(undefined), 'ERR_INVALID_TYPE', /got undefined/],
      [() => to(bob), 'ERR_INVALID_TYPE'],
      [() => to(Promise.resolve(bob.recipient)), 'ERR_INVALID_TYPE', /await/],
      [() => by(bob.recipient), 'ERR_INVALID_KEY'],
      [() => by(foreign.secretKey), 'ERR_INVALID_KEY', /X25519MLKEM768/],
      [() => by(destroyed), 'ERR_KEY_DESTROYED'],
      [() => decrypt(alice.secretKey, alice.identity), 'ERR_INVALID_ENCODING', /like a key/],
    ]) {
      const error = await call().catch((reason) => reason);
      expect(error, `${call}`).toMatchObject(failure(code, message));
      expect(error.message).not.toMatch(/[0-9A-Z]{16}/);
    }
  });
});

describe('arguments', () => {
  test.each([undefined, 'wasm'])(
    'may be wiped as soon as the call returns (%s)',
    async (backend) => {
      const [key, plaintext] = [alice.publicKey.slice(), contents.slice()];
      const encrypting = encrypt(key, plaintext, { backend });
      key.fill(0);
      plaintext.fill(0);
      const file = await encrypting;

      const { secretKey } = person('alice');
      const [identity, copy] = [Buffer.from(alice.identity), file.slice()];
      const results = [
        decrypt(secretKey, copy, { backend }),
        decrypt(identity, copy),
        through(decryptStream(secretKey), file),
        readAll(secretKey, file),
      ];
      secretKey.destroy();
      identity.fill(0);
      copy.fill(0);
      for (const opened of await Promise.all(results)) expect(same(opened, contents)).toBe(true);
    },
  );

  test('that are wrong are refused', async () => {
    const detached = new Uint8Array(5);
    structuredClone(detached, { transfer: [detached.buffer] });
    const streamed = async (stream, piece) => Promise.reject((await feed(stream, [piece])).error);
    for (const [call, code] of [
      [() => encrypt(alice.publicKey), 'ERR_INVALID_TYPE'],
      [() => encrypt(alice.publicKey, detached), 'ERR_INVALID_TYPE'],
      [() => encrypt(alice.publicKey, '\ud800'), 'ERR_INVALID_ENCODING'],
      [() => encrypt(alice.publicKey, '', { armour: true }), 'ERR_INVALID_OPTION'],
      [() => encrypt(alice.publicKey, '', { armor: 'yes' }), 'ERR_INVALID_TYPE'],
      [() => encrypt(alice.publicKey, '', Promise.resolve({})), 'ERR_INVALID_TYPE'],
      [() => encrypt(alice.publicKey, '', { backend: 'gpu' }), 'ERR_BACKEND_UNAVAILABLE'],
      [() => decrypt(alice.secretKey, new Blob([])), 'ERR_INVALID_TYPE'],
      [() => openFile(alice.secretKey, contents), 'ERR_INVALID_TYPE'],
      [async () => encryptStream(5), 'ERR_INVALID_TYPE'],
      [async () => decryptStream(alice.secretKey, []), 'ERR_INVALID_TYPE'],
      [() => streamed(encryptStream('age1pq1'), contents), 'ERR_INVALID_ENCODING'],
      [() => streamed(encryptStream(alice.publicKey), 'text'), 'ERR_INVALID_TYPE'],
      [() => streamed(encryptStream(alice.publicKey), detached), 'ERR_INVALID_TYPE'],
      [() => streamed(decryptStream(alice.secretKey), detached), 'ERR_INVALID_TYPE'],
    ]) {
      await expect(call(), `${call}`).rejects.toMatchObject(failure(code));
    }
  });
});

describe('a damaged file', async () => {
  const plaintext = contents.subarray(0, 3 * CHUNK);
  const file = await encrypt(alice.publicKey, plaintext);
  const start = file.length - 3 * SEALED_CHUNK;
  const chunk = (index) => file.subarray(start + index * SEALED_CHUNK).subarray(0, SEALED_CHUNK);
  const withChunks = (...order) => Buffer.concat([file.subarray(0, start), ...order.map(chunk)]);
  const flipped = (at) => file.map((byte, index) => (index === at ? byte ^ 1 : byte));

  test.each([
    ['cut after its header', file.subarray(0, start), 0],
    ['cut between chunks', withChunks(0, 1), 2],
    ['cut in a tag', file.subarray(0, start + SEALED_CHUNK + 7), 1],
    ['cut by a byte', file.subarray(0, -1), 2],
    ['longer by a byte', Buffer.concat([file, Buffer.of(0)]), 3],
    ['longer by a chunk', withChunks(0, 1, 2, 2), 3],
    ['without a chunk', withChunks(0, 2), 1],
    ['out of order', withChunks(1, 0, 2), 0],
    ['altered in its nonce', flipped(start - 1), 0],
    ['altered in a chunk', flipped(start + SEALED_CHUNK + 9), 1],
  ])('%s releases only the chunks before the damage', async (_, damaged, chunks) => {
    const { bytes, error } = await feed(decryptStream(alice.secretKey), [damaged]);
    expect(error).toMatchObject(FORGED);
    expect(same(bytes, plaintext.subarray(0, chunks * CHUNK))).toBe(true);
    await expect(decrypt(alice.secretKey, damaged)).rejects.toMatchObject(FORGED);
    const opening = openFile(alice.secretKey, new Blob([damaged]));
    const hasItsEnd = damaged.length === file.length && !_.includes('nonce');
    const failing = hasItsEnd ? (await opening).read(0, 3 * CHUNK) : opening;
    await expect(failing).rejects.toMatchObject(FORGED);
  });

  test('is named for what happened to it', async () => {
    const armor = text(await encrypt(alice.publicKey, 'hello', { armor: true }));
    for (const [damaged, message] of [
      ['', /no bytes/],
      [file.subarray(0, 10), /cut short/],
      [file.subarray(0, start - 1), /cut short/],
      [text(file).replaceAll('\n', '\r\n'), /CRLF/],
      [Buffer.from(`\ufeff${armor}`, 'utf16le'), /UTF-16/],
      [Buffer.from(armor, 'utf16le'), /UTF-16/],
      [`\ufeff${armor}`, /byte order mark/],
      [armor.slice(0, -10), /cut short/],
      [armor.replace(/^/gm, '  '), /indented/],
      [armor.replaceAll('\n', ' '), /first line/],
      [armor + armor, /after its END/],
      [writePublicKey(kem, alice.publicKey, 'pem'), /like a key/],
    ]) {
      const expected = failure('ERR_INVALID_ENCODING', message);
      await expect(decrypt(alice.secretKey, damaged)).rejects.toMatchObject(expected);
    }
  });

  test('names the kinds of stanza that only another program opens', async () => {
    const stanzas = ['ssh-ed25519 a b', 'piv-p256 a', 'x-grease'].map((line) => `-> ${line}\n\n`);
    const header = `age-encryption.org/v1\n${stanzas.join('')}--- ${'A'.repeat(43)}\n`;
    await expect(decrypt(alice.secretKey, header + 'x'.repeat(32))).rejects.toMatchObject(
      failure('ERR_NO_MATCHING_KEY', /SSH keys .*"ssh-ed25519".* plug-in \("piv-p256"[^"]*$/),
    );
  });

  test.each([
    ['stanzas', '', '-> a\n\n', 1025 * 6, /1024 recipients/],
    ['one line', '-> ', 'a'.repeat(50_000), 4 << 20, /4 MiB/],
    ['one body', '-> a\n', `${'A'.repeat(64)}\n`.repeat(800), 4 << 20, /4 MiB/],
  ])(
    'with a header of endless %s is refused at the limit',
    async (_, first, next, limit, message) => {
      let sent = 0;
      function* endless() {
        yield Buffer.from(`age-encryption.org/v1\n${first}`);
        for (; ; sent += next.length) yield Buffer.from(next);
      }
      const { error } = await feed(decryptStream(alice.secretKey), endless());
      expect(error).toMatchObject(failure('ERR_INPUT_TOO_LARGE', message));
      expect(Math.abs(sent - limit)).toBeLessThan(4 * next.length);
    },
  );
});

describe('streams', () => {
  test('stop taking pieces while nobody reads', async () => {
    const file = await encrypt(alice.publicKey, contents);
    for (const [stream, input] of [
      [encryptStream(alice.publicKey), contents],
      [decryptStream(alice.secretKey), file],
    ]) {
      let taken = 0;
      const pull = (controller) => controller.enqueue(input.slice(taken * CHUNK, ++taken * CHUNK));
      const reader = new ReadableStream({ pull }).pipeThrough(stream).getReader();
      await reader.read();
      await reader.read();
      await new Promise((resume) => setTimeout(resume, 30));
      expect(taken).toBeLessThan(8);
      await reader.cancel();
    }
  });

  test('let one buffer be refilled after each write, and give buffers of their own', async () => {
    const { readable, writable } = encryptStream(alice.publicKey);
    const output = feed(decryptStream(alice.secretKey), readable);
    const [writer, buffer] = [writable.getWriter(), new Uint8Array(CHUNK)];
    for (let at = 0; at < contents.length; at += CHUNK) {
      buffer.set(contents.subarray(at, at + CHUNK));
      await writer.write(buffer);
    }
    await writer.close();
    const { bytes, released } = await output;
    expect(same(bytes, contents)).toBe(true);
    expect(released.filter((piece) => piece.length !== piece.buffer.byteLength)).toEqual([]);
  });

  test('fail if a piece is transferred while they work on it', async () => {
    const { readable, writable } = encryptStream(alice.publicKey);
    const [reader, writer] = [readable.getReader(), writable.getWriter()];
    const piece = new Uint8Array(40 * CHUNK);
    const writing = writer.write(piece).catch((error) => error);
    await reader.read();
    await reader.read();
    structuredClone(piece, { transfer: [piece.buffer] });
    expect(await writing).toMatchObject(failure('ERR_INVALID_TYPE', /transferred/));
  });

  test('write no last chunk if their source fails', async () => {
    function* failing() {
      yield contents.subarray(0, 2 * CHUNK);
      throw new Error('The disk is gone.');
    }
    const { bytes, error } = await feed(encryptStream(alice.publicKey), failing());
    expect(error.message).toBe('The disk is gone.');
    await expect(decrypt(alice.secretKey, bytes)).rejects.toMatchObject({ name: 'KemError' });
  });
});

describe('openFile', async () => {
  const plaintext = contents.subarray(0, 5 * CHUNK + 3);
  const blob = new Blob([await encrypt([bob.publicKey, alice.publicKey], plaintext)]);

  test('reads any range, also several at once, and stops at the end', async () => {
    const { size, read } = await openFile(alice.secretKey, blob);
    expect(size).toBe(plaintext.length);
    const points = [0, 1, CHUNK - 1, CHUNK, CHUNK + 1, 5 * CHUNK, size - 1, size, size + 9];
    const ranges = points.flatMap((offset) => points.map((length) => [offset, length]));
    const parts = await Promise.all(ranges.map(([offset, length]) => read(offset, length)));
    ranges.forEach(([offset, length], index) => {
      expect(same(parts[index], plaintext.subarray(offset, offset + length))).toBe(true);
      expect(parts[index].buffer.byteLength).toBe(parts[index].length);
    });
    for (const wrong of [-1, 0.5, Number.NaN]) {
      await expect(read(wrong, 1)).rejects.toMatchObject(failure('ERR_INVALID_LENGTH'));
      await expect(read(0, wrong)).rejects.toMatchObject(failure('ERR_INVALID_LENGTH'));
    }
    await expect(read(0)).rejects.toMatchObject(failure('ERR_INVALID_TYPE'));
  });

  test('fetches only the chunks that it needs, and refuses a range that comes back short', async () => {
    const fetched = [];
    let missing = 0;
    const slice = (start, end) => {
      fetched.push(end - start);
      return blob.slice(start, end - missing);
    };
    const { read } = await openFile(alice.secretKey, { size: blob.size, slice });
    await read(2 * CHUNK + 5, 10);
    expect(fetched).toEqual([CHUNK, 3 + 16, SEALED_CHUNK]);
    missing = SEALED_CHUNK;
    await expect(read(0, 2 * CHUNK)).rejects.toMatchObject(FORGED);
  });
});
