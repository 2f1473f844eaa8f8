// Each group against a peer that is made of the JavaScript API and Node's own X25519.
import { createPublicKey, diffieHellman, generateKeyPairSync } from 'node:crypto';
import { on, once } from 'node:events';
import net from 'node:net';
import { loadKem } from 'lattice-kem';
import { installTlsGroups } from 'lattice-kem/tls';
import { describe, expect, onTestFinished, test } from 'vitest';
import { connect, greeting, haveTls, host, hostHasMlKem, listen, serve } from './support.js';
import { clientHello, receive, send, serverHello, serverTrafficSecret } from './wire.js';

/** From RFC 10024, IANA's registry and oqs-provider's list. Peers depend on ours as well. */
const GROUPS = [
  ['X25519MLKEM768', 4588, 'X25519MLKEM768'],
  ['MLKEM512', 512, 'ML-KEM-512'],
  ['MLKEM768', 513, 'ML-KEM-768'],
  ['MLKEM1024', 514, 'ML-KEM-1024'],
  ['frodo640aes', 65059, 'FrodoKEM-640-AES'],
  ['x25519_frodo640aes', 65061, 'FrodoKEM-640-AES'],
  ['frodo640shake', 65062, 'FrodoKEM-640-SHAKE'],
  ['x25519_frodo640shake', 65064, 'FrodoKEM-640-SHAKE'],
  ['frodo976aes', 65065, 'FrodoKEM-976-AES'],
  ['x25519_frodo976aes', 0xfe80, 'FrodoKEM-976-AES'],
  ['frodo976shake', 65068, 'FrodoKEM-976-SHAKE'],
  ['x25519_frodo976shake', 0xfe81, 'FrodoKEM-976-SHAKE'],
  ['frodo1344aes', 65071, 'FrodoKEM-1344-AES'],
  ['frodo1344shake', 65073, 'FrodoKEM-1344-SHAKE'],
  ['newhope', 0xfe90, 'NewHope-USENIX'],
  ['x25519_newhope', 0xfe91, 'NewHope-USENIX'],
  ['newhope1024q3329', 0xfe92, 'NewHope-1024-Q3329-CPA'],
  ['x25519_newhope1024q3329', 0xfe93, 'NewHope-1024-Q3329-CPA'],
  ['akcne81024q7681', 0xfe94, 'AKCN-E8-1024-Q7681-CPA'],
  ['x25519_akcne81024q7681', 0xfe95, 'AKCN-E8-1024-Q7681-CPA'],
  ['frodorecommended', 0xfe96, 'Frodo-Recommended'],
  ['x25519_frodorecommended', 0xfe97, 'Frodo-Recommended'],
].map(([name, id, scheme]) => ({ name, id, scheme }));

/** The X25519 part of a twin's share and secret, which is empty for any other group. */
function curvePart(name) {
  if (!name.startsWith('x25519_')) return { share: Buffer.of(), secretWith: () => Buffer.of() };
  const { publicKey, privateKey } = generateKeyPairSync('x25519');
  const spki = publicKey.export({ format: 'der', type: 'spki' });
  const imported = (share) => {
    const key = Buffer.concat([spki.subarray(0, -32), share.subarray(0, 32)]);
    return createPublicKey({ key, format: 'der', type: 'spki' });
  };
  return {
    share: spki.subarray(-32),
    secretWith: (share) => diffieHellman({ privateKey, publicKey: imported(share) }),
  };
}

async function loggedSecret(emitter) {
  for await (const [line] of on(emitter, 'keylog')) {
    const [label, , secret] = String(line).trim().split(' ');
    if (label === 'SERVER_HANDSHAKE_TRAFFIC_SECRET') return secret;
  }
}

/** Sends a client's share to a real server, changed by `alter`. */
async function playClient({ name, id, scheme }, alter = (share) => share) {
  const [kem, curve, { server, port }] = [
    await loadKem(scheme),
    curvePart(name),
    await serve(name),
  ];
  const { publicKey, secretKey } = kem.generateKeyPair();
  const logged = loggedSecret(server);
  const refused = once(server, 'tlsClientError');
  const socket = net.connect(port, host);
  onTestFinished(() => void socket.destroy());
  const hello = clientHello(id, alter(Buffer.concat([curve.share, publicKey])));
  send(socket, hello);
  const answer = await receive(socket);
  const expectedSecret = () => {
    const lattice = kem.decapsulate(answer.share.subarray(curve.share.length), secretKey);
    const joined = Buffer.concat([curve.secretWith(answer.share), lattice]);
    return serverTrafficSecret(joined, hello, answer.message);
  };
  return { port, answer, logged, refused, expectedSecret };
}

/** Answers a real client's share, with a share changed by `alter`. */
async function playServer({ name, id, scheme }, alter = (share) => share) {
  const [kem, curve, server] = [await loadKem(scheme), curvePart(name), net.createServer()];
  const client = connect(await listen(server), name);
  const logged = loggedSecret(client).catch(() => {});
  const refused = once(client, 'error');
  const [socket] = await once(server, 'connection');
  const offer = await receive(socket);
  const { ciphertext, sharedSecret } = kem.encapsulate(offer.share.subarray(curve.share.length));
  const hello = serverHello(offer.session, id, alter(Buffer.concat([curve.share, ciphertext])));
  send(socket, hello);
  const joined = Buffer.concat([curve.secretWith(offer.share), sharedSecret]);
  const expectedSecret = serverTrafficSecret(joined, offer.message, hello);
  return { socket, offer, logged, refused, expectedSecret };
}

const named = (...names) => GROUPS.filter(({ name }) => names.includes(name));
const isOurs = ({ name }) => !(hostHasMlKem && name.includes('MLKEM'));

describe.skipIf(!haveTls)('the groups', () => {
  if (haveTls) installTlsGroups({ research: true });

  test('are listed with their code points and schemes, the research ones only on request', () => {
    expect(installTlsGroups({ research: true })).toEqual(GROUPS);
    expect(installTlsGroups()).toEqual(GROUPS.filter(({ id }) => id < 0xfe90));
  });

  test.each(GROUPS)('a server of $name derives the secret of $scheme', async (group) => {
    const { answer, logged, expectedSecret } = await playClient(group);
    expect(answer.group).toBe(group.id);
    expect(await logged).toBe(expectedSecret());
  });

  test.each(GROUPS)('a client of $name derives the secret of $scheme', async (group) => {
    const { offer, logged, expectedSecret } = await playServer(group);
    expect(offer.group).toBe(group.id);
    expect(await logged).toBe(expectedSecret);
  });

  test('every share is fresh, in both halves of a twin', async () => {
    const [group] = named('x25519_newhope');
    let first;
    const alwaysFirst = (share) => (first ??= share);
    const shares = [];
    for (let round = 0; round < 3; round++) {
      shares.push((await playClient(group, alwaysFirst)).answer.share);
      shares.push((await playServer(group)).offer.share);
    }
    const halves = shares.flatMap((share) => [share.subarray(0, 32), share.subarray(32, 64)]);
    expect(new Set(halves.map((half) => half.toString('hex'))).size).toBe(12);
  });

  const [LENGTH, INVALID] = [
    /wrong key share length.*expected \d+ bytes, got \d+/,
    /invalid key share/,
  ];
  const faults = (groups, fault, alter, reason) =>
    groups.filter(isOurs).map((group) => [group.name, fault, group, alter, reason]);
  const sample = named('X25519MLKEM768', 'frodo1344aes', 'x25519_frodo640aes', 'newhope');
  const twins = named('x25519_frodo640aes', 'x25519_newhope');
  const eitherWay = [
    ...faults(sample, 'is a byte short', (share) => share.subarray(0, -1), LENGTH),
    ...faults(sample, 'is a byte long', (share) => Buffer.concat([share, Buffer.of(0)]), LENGTH),
    ...faults(sample, 'is one byte', (share) => share.subarray(0, 1), LENGTH),
    ...faults(twins, 'is only its X25519 half', (share) => share.subarray(0, 32), LENGTH),
    ...faults(
      twins,
      'has an X25519 point of small order',
      (share) => share.fill(0, 0, 32),
      INVALID,
    ),
    ...faults(
      named('X25519MLKEM768'),
      'has an X25519 point of small order',
      (share) => share.fill(0, share.length - 32),
      INVALID,
    ),
  ];
  const unreduced = faults(
    named('X25519MLKEM768', 'MLKEM512', 'x25519_newhope1024q3329'),
    'has a coefficient above the modulus',
    (share) => share.fill(0xff, 96, 102),
    INVALID,
  );

  test.each([...eitherWay, ...unreduced])(
    'a server of %s refuses a share that %s, and serves the next client',
    async (name, _, group, alter, reason) => {
      const { port, answer, refused } = await playClient(group, alter);
      expect(answer).toEqual({ alert: 'illegal_parameter' });
      expect((await refused)[0].message).toMatch(reason);
      expect(await greeting(port, name)).toBe('hello');
    },
  );

  test.each(eitherWay)(
    'a client of %s refuses a share that %s, and can connect again',
    async (name, _, group, alter, reason) => {
      const { socket, refused } = await playServer(group, alter);
      // The choice of alert is libssl's, and differs between its versions.
      expect((await receive(socket)).alert).toMatch(/^(internal_error|illegal_parameter)$/);
      expect((await refused)[0].message).toMatch(reason);
      expect(await greeting((await serve(name)).port, name)).toBe('hello');
    },
  );

  test.each(named('X25519MLKEM768', 'frodo640aes'))(
    'a client of $name derives an unrelated secret from a ciphertext with one bit flipped',
    async (group) => {
      const flip = (share) => share.fill(share[99] ^ 1, 99, 100);
      const { logged, expectedSecret } = await playServer(group, flip);
      expect(await logged).toMatch(/^[0-9a-f]{64}$/);
      expect(await logged).not.toBe(expectedSecret);
    },
  );
});
