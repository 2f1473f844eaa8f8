// What the installed package must do on an emulated machine. HPKE and the channel have this
// machine as their peer, whose bytes the unit tests hold to outside vectors.
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { build as bundle } from 'esbuild';
import { loadKem } from 'lattice-kem';
import { accept } from 'lattice-kem/channel';
import { open, seal } from 'lattice-kem/hpke';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import type { ArmBuild } from '../../scripts/lib/emulation.js';
import { fromRoot } from '../../scripts/lib/paths.js';
import { AEADS, KDFS, KEMS } from '../hpke/support.js';
import { Project } from '../package/project.js';
import knownAnswers from '../support/known-answers.json';
import { seededBytes } from '../support/random.js';
import { arm, type Machine } from './machines.js';
import { testTlsGroups } from './tls.js';

export function installedProject(): Project {
  const project = new Project();
  beforeAll(async () => {
    await project.installCheckout();
    await bundle({
      entryPoints: [fromRoot('tests/platforms/guest.ts')],
      outfile: project.path('guest.mjs'),
      bundle: true,
      format: 'esm',
      platform: 'node',
      packages: 'external',
      tsconfigRaw: {},
    });
  });
  afterAll(() => project.remove());
  return project;
}

export interface Setting {
  readonly machine: Machine;
  /** The backend or build to insist on. Without either, the package chooses. */
  readonly force?: { backend?: string; build?: string };
  readonly ranOn: { platform: string; backends: string[]; build?: string };
}

export async function runGuest(project: Project, setting: Setting, task: string, inputs: object[]) {
  project.write('job.json', JSON.stringify({ ...setting.force, task, inputs }));
  rmSync(project.path('report.json'), { force: true });
  await setting.machine(project.folder, 'guest.mjs');
  const { ranOn, results } = JSON.parse(project.read('report.json'));
  expect(ranOn).toEqual(setting.ranOn);
  return results;
}

const HPKE_CASES = [
  ...[...KEMS.values()].map((name) => ({ name, options: {} })),
  ...['FrodoKEM-640-AES', 'FrodoKEM-640-SHAKE'].map((name) => ({
    name,
    options: { kemId: 0xff00 },
  })),
  ...[...KDFS.values()].flatMap((kdf) =>
    [...AEADS.values()].map((aead) => ({ name: 'ML-KEM-768', options: { kdf, aead } })),
  ),
];

export function describeSetting(title: string, project: Project, setting: Setting): void {
  const guest = (task, inputs) => runGuest(project, setting, task, inputs);

  describe(title, () => {
    test('gives every known digest', async () => {
      const known = Object.entries(knownAnswers);
      const digests = await guest(
        'digest',
        known.map(([name, [rounds]]) => ({ name, rounds })),
      );
      expect(known.map(([name], index) => [name, digests[index]])).toEqual(
        known.map(([name, [, digest]]) => [name, digest]),
      );
    });

    test('opens and seals HPKE messages with precomputed keys', async () => {
      const cases = await Promise.all(
        HPKE_CASES.map(async ({ name, options }, index) => {
          const kem = await loadKem(name);
          const seed = seededBytes(name, kem.lengths.seed);
          const { publicKey, secretKey } = kem.keyPairFromSeed(seed);
          const message = new Uint8Array(seededBytes('message', 1 + 211 * index));
          const sealed = [...(await seal(kem, publicKey, message, options))];
          return { kem, secretKey, message, input: { name, options, seed: [...seed], sealed } };
        }),
      );
      const replies = await guest(
        'reseal',
        cases.map(({ input }) => input),
      );
      for (const [index, { kem, secretKey, message, input }] of cases.entries()) {
        const reply = await open(kem, secretKey, Uint8Array.from(replies[index]), input.options);
        expect(reply).toEqual(message.toReversed());
      }
    });

    test('holds a channel over TCP', async () => {
      const kem = await loadKem('X-Wing');
      const messages = ['hello', new Uint8Array(seededBytes('several records', 200_000))];
      const options = { pattern: 'pqXX', handshakeTimeout: 120_000, closeTimeout: 120_000 };
      const server = createServer().listen(0, '127.0.0.1');
      onTestFinished(() => void server.close());
      await once(server, 'listening');

      async function serve() {
        const [socket] = await once(server, 'connection');
        const identity = { kem, keyPair: kem.generateKeyPair(), verifyPeer: () => true };
        const channel = await accept(socket, { ...options, ...identity });
        for (const message of messages) await channel.send(message);
        const echoes = [];
        for await (const echo of channel) {
          if (echoes.push(echo) === messages.length) await channel.close();
        }
        return echoes;
      }
      const input = { name: kem.name, port: server.address().port, options };
      expect(await Promise.all([serve(), guest('echo', [input])])).toEqual([messages, [2]]);
    });
  });
}

/** The addon must choose `build` by itself, from the processor. */
export function describeArm(build: ArmBuild): void {
  const [project, machine] = [installedProject(), arm(build)];
  const platform = 'linux-arm64';
  describeSetting('the addon', project, {
    machine,
    ranOn: { platform, backends: ['native-neon'], build },
  });
  // Emulation is slow, and the engine's SIMD code uses no SHA3 instruction.
  if (build !== 'neon') return;
  testTlsGroups(project, machine, platform);
  describeSetting('wasm-simd', project, {
    machine,
    force: { backend: 'wasm-simd' },
    ranOn: { platform, backends: ['wasm-simd'] },
  });
}
