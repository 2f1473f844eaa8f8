import { loadKem } from 'lattice-kem';
import { createRecipient, createSender, deriveKeyPair, open, seal } from 'lattice-kem/hpke';
import { describe, expect, test } from 'vitest';
import { findTool, NEWEST_NODE } from '../../scripts/lib/toolchain.js';
import { AEADS, hex, KDFS, KEMS } from '../hpke/support.js';
import { seededBytes } from '../support/random.js';
import { have, testedBackends } from '../support/requirements.js';
import { callGo, go, npmPeer } from './hpke-peers.js';

const newestNode = findTool(NEWEST_NODE);
const backends = testedBackends();
const plaintexts = [33, 0, 1500].map((length) => seededBytes('plaintext', length));
const [info, aad, context, pskId] = ['info', 'aad', 'context', 'id'].map((label) =>
  seededBytes(label, 70),
);
const length = 150;

/** Every KDF with every AEAD, in each mode. */
function suitesOf(withPsk) {
  const psks = withPsk ? [undefined, seededBytes('psk', 40)] : [undefined];
  return [...KDFS.keys()].flatMap((kdf) =>
    [...AEADS.keys(), 0xffff].flatMap((aead) => psks.map((psk) => ({ kdf, aead, psk }))),
  );
}

/** Makes the requests for one suite, each with the check of its answer. */
async function exchanges(kemId, { kdf, aead, psk }, backend) {
  const kem = await loadKem(KEMS.get(kemId), { backend });
  const label = `${kem.name}, KDF ${kdf}, AEAD ${aead}, ${psk ? 'psk' : 'base'}, ${backend}`;
  const ikm = seededBytes(label, 64);
  const { publicKey, secretKey } = deriveKeyPair(kem, ikm);
  const seals = AEADS.has(aead);
  const options = {
    kdf: KDFS.get(kdf),
    aead: AEADS.get(aead) ?? 'export-only',
    info,
    psk: psk && { key: psk, id: pskId },
  };
  const suite = { kem: kemId, kdf, aead, info, ...(psk && { psk, pskId }) };
  const messages = seals ? plaintexts : [];
  const same = (actual, expected) => expect(actual.map(hex), label).toEqual(expected.map(hex));

  const sender = await createSender(kem, publicKey, options);
  const sent = await Promise.all(messages.map((message) => sender.seal(message, aad)));
  const inContexts = [
    [
      { ...suite, op: 'receive', ikm, enc: sender.enc, messages: sent, aad, context, length },
      async (answer) =>
        same(
          [...answer.messages, answer.exported],
          [...messages, await sender.export(context, length)],
        ),
    ],
    [
      { ...suite, op: 'send', publicKey, messages, aad, context, length },
      async (answer) => {
        const recipient = await createRecipient(kem, secretKey, answer.enc, options);
        const opened = await Promise.all(
          answer.messages.map((sealed) => recipient.open(sealed, aad)),
        );
        same([...opened, await recipient.export(context, length)], [...messages, answer.exported]);
      },
    ],
  ];
  if (!seals) return inContexts;
  const [input] = plaintexts;
  return [
    ...inContexts,
    [
      { ...suite, op: 'open', ikm, input: await seal(kem, publicKey, input, options) },
      ({ output }) => same([output], [input]),
    ],
    [
      { ...suite, op: 'seal', publicKey, input },
      async ({ output }) => same([await open(kem, secretKey, output, options)], [input]),
    ],
  ];
}

function describePeer(name, present, call, kemIds, withPsk) {
  describe.skipIf(!present)(name, () => {
    test.each(kemIds.map((id) => [KEMS.get(id), id]))(
      '%s, both ways in every suite',
      async (_, kemId) => {
        const suites = suitesOf(withPsk).map((suite, index) =>
          exchanges(kemId, suite, backends[index % backends.length]),
        );
        const all = (await Promise.all(suites)).flat();
        const answers = call(all.map(([request]) => request));
        expect(answers.length).toBe(withPsk ? 140 : 70);
        for (const [index, [, check]] of all.entries()) await check(answers[index]);
      },
    );

    test('refuses a message under another info', async () => {
      const all = await exchanges(0x647a, { kdf: 1, aead: 1 }, backends[0]);
      const [request] = all.find(([{ op }]) => op === 'open');
      expect(() => call([{ ...request, info: aad }])).toThrow(/authentication failed|OpenError/);
    });
  });
}

const all = [...KEMS.keys()];
// Go lacks ML-KEM-512 and pre-shared keys.
describePeer('Go’s crypto/hpke', have('Go', go), callGo, all.slice(1), false);
describePeer('npm’s hpke on noble', true, npmPeer(process.execPath, 'noble'), all, true);
describePeer(
  'npm’s hpke on WebCrypto',
  have(`Node ${NEWEST_NODE.version}`, newestNode),
  npmPeer(newestNode, 'webcrypto'),
  all,
  true,
);
