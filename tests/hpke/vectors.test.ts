import { readFileSync } from 'node:fs';
import { loadKem } from 'lattice-kem';
import { createRecipient, createSender, deriveKeyPair, open, seal } from 'lattice-kem/hpke';
import { describe, expect, test } from 'vitest';
import { outsideVectors, testedBackends } from '../support/requirements.js';
import {
  AEADS,
  describePlatforms,
  hex,
  KDFS,
  KEMS,
  unhex,
  withCoins,
  withSecret,
} from './support.js';

const folder = outsideVectors('hpke');
const read = (file) => (folder ? JSON.parse(readFileSync(`${folder}/${file}`, 'utf8')) : []);
const all = [...read('hpke-pq.json'), ...read('key-schedule.json')];
/** TurboSHAKE is not offered. */
const cases = all.filter(({ kdf_id }) => KDFS.has(kdf_id));

function optionsOf(vector) {
  return {
    kdf: KDFS.get(vector.kdf_id),
    aead: vector.aead_id === 0xffff ? 'export-only' : AEADS.get(vector.aead_id),
    info: unhex(vector.info),
    psk: vector.mode === 1 ? { key: unhex(vector.psk), id: unhex(vector.psk_id) } : undefined,
  };
}

async function checkContexts({ encryptions = [], exports }, sender, recipient) {
  let next = 0;
  for (const { seq = next, pt, aad, ct } of encryptions) {
    for (; next < seq; next++) await recipient.open(await sender.seal(''));
    expect(hex(await sender.seal(unhex(pt), unhex(aad)))).toBe(ct);
    expect(hex(await recipient.open(unhex(ct), unhex(aad)))).toBe(pt);
    next++;
  }
  for (const { exporter_context, L, exported_value } of exports) {
    for (const side of [sender, recipient]) {
      expect(hex(await side.export(unhex(exporter_context), L))).toBe(exported_value);
    }
  }
}

async function checkWhole(vector, backend) {
  const kem = await loadKem(KEMS.get(vector.kem_id), { backend });
  const { publicKey, secretKey } = deriveKeyPair(kem, unhex(vector.ikmR));
  expect([hex(publicKey), hex(secretKey.exportSeed())]).toEqual([vector.pkRm, vector.skRm]);

  // The cases for P-256 leave out coins that are never reached.
  const fixed = withCoins(kem, unhex(vector.ikmE.padEnd(2 * kem.lengths.coins, '0')));
  const options = optionsOf(vector);
  const sender = await createSender(fixed, publicKey, options);
  expect(hex(sender.enc)).toBe(vector.enc);
  await checkContexts(vector, sender, await createRecipient(kem, secretKey, sender.enc, options));

  const [{ pt, aad, ct }] = vector.encryptions;
  const once = { ...options, aad: unhex(aad) };
  expect(hex(await seal(fixed, publicKey, unhex(pt), once))).toBe(vector.enc + ct);
  expect(hex(await open(kem, secretKey, unhex(vector.enc + ct), once))).toBe(pt);
}

async function checkFromSecret(vector, backend) {
  const kem = withSecret('DHKEM', backend, unhex(vector.shared_secret));
  const options = { ...optionsOf(vector), kemId: vector.kem_id };
  const sender = await createSender(kem, undefined, options);
  await checkContexts(vector, sender, await createRecipient(kem, undefined, sender.enc, options));
}

describe.skipIf(!folder)('the drafts’ vectors', () => {
  test('are all here but for three with TurboSHAKE', () => {
    expect([all.length, cases.length]).toEqual([32, 29]);
  });

  describe.each(testedBackends())('%s', (backend) => {
    describePlatforms(() => {
      test.each(cases)('KEM $kem_id, KDF $kdf_id, AEAD $aead_id, mode $mode', (vector) =>
        (KEMS.has(vector.kem_id) ? checkWhole : checkFromSecret)(vector, backend),
      );
    });
  });
});
