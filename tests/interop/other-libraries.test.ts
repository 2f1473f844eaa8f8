// Each recipe of the guide, as it is printed, against its library's own KEM.
import { Aes256Gcm, CipherSuite, HkdfSha256 } from '@hpke/core';
import { XWing } from '@hpke/hybridkem-x-wing';
import { KEM_MLKEM768_X25519 } from '@panva/hpke-noble';
import * as hpke from 'hpke';
import { deriveKeyPair } from 'lattice-kem/hpke';
import { loadKem } from 'lattice-kem/hybrid';
import { subtle, supports } from 'lattice-kem/webcrypto';
import * as mls from 'ts-mls';
import { describe, expect, onTestFinished, test } from 'vitest';
import { exportedBy } from '../support/examples.js';
import { seededBytes } from '../support/random.js';

const recipe = (name) => exportedBy('docs/guides/other-libraries.md', name);
const FastXWing = await recipe('FastXWing');
const cipherSuiteOn = await recipe('cipherSuiteOn');
const IKM = seededBytes('ikm', 64);
const MESSAGE = seededBytes('message', 40);

test('hpke derives the same keys on our KEM, and its messages pass both ways', async () => {
  const [ours, theirs] = [await recipe('KEM_X_WING'), KEM_MLKEM768_X25519].map(
    (kem) => new hpke.CipherSuite(kem, hpke.KDF_HKDF_SHA256, hpke.AEAD_AES_256_GCM),
  );
  const serialized = async (suite, { publicKey, privateKey }) => [
    await suite.SerializePublicKey(publicKey),
    await suite.SerializePrivateKey(privateKey),
  ];
  expect(await serialized(ours, await ours.DeriveKeyPair(IKM, true))).toEqual(
    await serialized(theirs, await theirs.DeriveKeyPair(IKM, true)),
  );
  for (const [sender, recipient] of [
    [ours, theirs],
    [theirs, ours],
  ]) {
    const [open, secret] = await serialized(recipient, await recipient.GenerateKeyPair(true));
    const sent = await sender.Seal(await sender.DeserializePublicKey(open), MESSAGE);
    const key = await recipient.DeserializePrivateKey(secret, true);
    expect(await recipient.Open(key, sent.encapsulatedSecret, sent.ciphertext)).toEqual(MESSAGE);
  }
  await expect(serialized(ours, await ours.GenerateKeyPair(false))).rejects.toThrow(/extractable/);
});

test('hpke runs its own post-quantum KEMs once lattice-kem/webcrypto is installed', async () => {
  Object.defineProperty(crypto, 'subtle', { value: subtle, configurable: true });
  SubtleCrypto.supports = supports;
  onTestFinished(() => {
    delete crypto.subtle;
    delete SubtleCrypto.supports;
  });
  const [ours, theirs] = [hpke.KEM_MLKEM768_X25519, KEM_MLKEM768_X25519].map(
    (kem) => new hpke.CipherSuite(kem, hpke.KDF_HKDF_SHA256, hpke.AEAD_AES_256_GCM),
  );
  const pair = await ours.GenerateKeyPair();
  const key = await theirs.DeserializePublicKey(await ours.SerializePublicKey(pair.publicKey));
  const { encapsulatedSecret, ciphertext } = await theirs.Seal(key, MESSAGE);
  expect(await ours.Open(pair, encapsulatedSecret, ciphertext)).toEqual(MESSAGE);
});

test('@hpke/core derives the same keys on our KEM, and its messages pass both ways', async () => {
  const [ours, theirs] = [new FastXWing(), new XWing()].map(
    (kem) => new CipherSuite({ kem, kdf: new HkdfSha256(), aead: new Aes256Gcm() }),
  );
  for (const ikm of [IKM.buffer, IKM.subarray(3), new DataView(IKM.buffer, 5)]) {
    expect(await ours.kem.deriveKeyPair(ikm)).toEqual(await theirs.kem.deriveKeyPair(ikm));
  }
  for (const [sender, recipient] of [
    [ours, theirs],
    [theirs, ours],
  ]) {
    const pair = await recipient.kem.generateKeyPair();
    const { enc, ct } = await sender.seal({ recipientPublicKey: pair.publicKey }, MESSAGE);
    for (const recipientKey of [pair, pair.privateKey]) {
      expect(new Uint8Array(await recipient.open({ recipientKey, enc }, ct))).toEqual(MESSAGE);
    }
  }
});

describe('a ts-mls group', () => {
  const text = (string) => new TextEncoder().encode(string);
  const usualSuite = () =>
    mls.getCiphersuiteImpl(mls.getCiphersuiteFromName('MLS_256_XWING_AES256GCM_SHA512_Ed25519'));

  async function member(name, suite) {
    const credential = { credentialType: 'basic', identity: text(name) };
    const terms = [mls.defaultCapabilities(), mls.defaultLifetime, []];
    return { suite, ...(await mls.generateKeyPackage(credential, ...terms, suite)) };
  }

  async function receive(reader, { privateMessage }) {
    const { state, suite } = reader;
    const result = await mls.processPrivateMessage(state, privateMessage, mls.emptyPskIndex, suite);
    reader.state = result.newState;
    return result.message;
  }

  /** With no proposal, a commit updates the author's keys and those on its path through the tree. */
  async function commit(author, readers, ...extraProposals) {
    const context = { state: author.state, cipherSuite: author.suite };
    const { newState, commit, welcome } = await mls.createCommit(context, { extraProposals });
    author.state = newState;
    for (const reader of readers) await receive(reader, commit);
    return welcome;
  }

  async function send(author, reader) {
    const sent = await mls.createApplicationMessage(author.state, MESSAGE, author.suite);
    author.state = sent.newState;
    return receive(reader, sent);
  }

  /** Alice runs on the given suite, and the others on the default. */
  async function runGroup(suite) {
    const alice = await member('alice', suite);
    const bob = await member('bob', await usualSuite());
    const carol = await member('carol', await usualSuite());
    const packagesOf = ({ publicPackage, privatePackage }) => [publicPackage, privatePackage];
    alice.state = await mls.createGroup(text('group'), ...packagesOf(alice), [], suite);
    const add = ({ publicPackage }) => ({
      proposalType: 'add',
      add: { keyPackage: publicPackage },
    });
    const welcome = await commit(alice, [], add(bob), add(carol));
    for (const guest of [bob, carol]) {
      const rest = [mls.emptyPskIndex, guest.suite, alice.state.ratchetTree];
      guest.state = await mls.joinGroup(welcome, ...packagesOf(guest), ...rest);
    }
    // Carol encrypts to the node above Alice and Bob, whose key pair each of those derives.
    await commit(alice, [bob, carol]);
    await commit(carol, [alice, bob]);
    await commit(bob, [alice, carol]);
    await commit(carol, [alice, bob]);
    await commit(alice, [bob], { proposalType: 'remove', remove: { removed: 2 } });
    return { alice, bob, carol };
  }

  test('with one member on our KEM goes through updates and a removal', async () => {
    const { alice, bob, carol } = await runGroup(await cipherSuiteOn(new FastXWing()));
    expect(bob.state.groupContext.epoch).toBe(6n);
    expect([await send(alice, bob), await send(bob, alice)]).toEqual([MESSAGE, MESSAGE]);
    await expect(send(alice, carol)).rejects.toThrow();
  });

  test('breaks if that member derives keys by the current draft', async () => {
    const kem = await loadKem('X-Wing');
    class Mistaken extends FastXWing {
      async deriveKeyPair(ikm) {
        return this.generateKeyPairDerand(deriveKeyPair(kem, ikm).secretKey.export());
      }
    }
    await expect(runGroup(await cipherSuiteOn(new Mistaken()))).rejects.toThrow(/OpenError/);
  });
});
