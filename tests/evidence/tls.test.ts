// The provider's own code under the sanitizers, in the system's OpenSSL. The kernels are the addon's
// objects: sanitizers.test.ts checks their source.
import { writeFileSync } from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { makeCertificate } from '../../bench/channel/certificate.js';
import { buildObjects, kernelSources } from '../../scripts/lib/addon.js';
import { BUILDS } from '../../scripts/lib/addon-targets.js';
import { BASELINE_FLAGS, compile } from '../../scripts/lib/compile.js';
import { run } from '../../scripts/lib/process.js';
import { PROVIDER_FLAGS, PROVIDER_SOURCES } from '../../scripts/lib/tls-provider.js';
import { listGroups } from '../../src/tls/groups.js';
import { link, tool } from './support/programs.js';

const SOURCES = [...PROVIDER_SOURCES, 'tests/evidence/tls/host.c', 'tests/evidence/tls/main.c'];
const ONE_BUILD = [
  '-DEACH_BUILD(X)=X(avx2)',
  ...['kem_context_bytes', 'kem_setup', 'kem_run'].map((name) => `-Davx2_${name}=${name}`),
];

describe.each([
  {
    sanitizers: 'address,undefined',
    faults: [
      ['short block', /AddressSanitizer: heap-buffer-overflow/],
      ['leak', /Expected every key to be freed/],
    ],
  },
  { sanitizers: 'thread', faults: [['race', /ThreadSanitizer: data race.*tls_key_set_share/s]] },
])('the TLS provider under -fsanitize=$sanitizers', ({ sanitizers, faults }) => {
  let runWith;

  beforeAll(async () => {
    const compiler = tool('clang');
    const linkFlags = [`-fsanitize=${sanitizers}`, '-fno-sanitize-recover=all'];
    const flags = [
      ...BASELINE_FLAGS,
      ...PROVIDER_FLAGS,
      ...ONE_BUILD,
      ...linkFlags,
      '-O1',
      '-g',
      '-D_GNU_SOURCE',
    ];
    const program = await link(
      { compiler, flags, linkFlags },
      `tls-${sanitizers.replace(',', '-')}`,
      [
        ...(await compile(compiler, flags, SOURCES)),
        ...(await buildObjects('linux-x64', BUILDS.avx2, kernelSources())),
        ...['-lssl', '-lcrypto'],
      ],
    );
    const { cert, key } = await makeCertificate('127.0.0.1');
    writeFileSync(`${program}.pem`, cert + key);
    // OpenSSL is not instrumented, so the sanitizer cannot see the atomics that order its own calls.
    writeFileSync(
      `${program}.ignored`,
      'called_from_lib:libcrypto.so\ncalled_from_lib:libssl.so\n',
    );
    const TSAN_OPTIONS = `halt_on_error=1 suppressions='${program}.ignored'`;
    runWith = (fault) => run(program, [`${program}.pem`, fault], { TSAN_OPTIONS });
  });

  test('runs every group on threads, with wrong lengths, and without memory or randomness', async () => {
    const passed = (await runWith('none')).trim().split('\n');
    // OpenSSL has ML-KEM itself from 3.5.
    const isOld = /^OpenSSL 3\.[0-4]\./.test(await run('openssl', ['version']));
    const names = listGroups(true).map(({ name }) => name);
    expect(passed).toEqual(names.filter((name) => isOld || !name.includes('MLKEM')));
  });

  test.each(faults)('a planted %s is caught', async (fault, report) => {
    await expect(runWith(fault)).rejects.toThrow(report);
  });
});
