// The addon as an OpenSSL provider: in this process, or as a module for another.
import { loadAddon } from '../backends/native.js';
import { booleanOption, checkOptions } from '../base/arguments.js';
import { KemError } from '../base/errors.js';
import { nodeCrypto } from '../base/platform/node.js';
import { listGroups } from './groups.js';

/** A key exchange for TLS 1.3. */
export interface TlsGroup {
  /** What to write in `ecdhCurve`. */
  readonly name: string;
  /** Its code point in the handshake. */
  readonly id: number;
  /** The scheme that it runs. For a group named `x25519_…`, this is its lattice half. */
  readonly scheme: string;
}

export interface TlsGroupOptions {
  /** Also installs the groups of NewHope, AKCN-E8 and the Frodo of 2016, which are no standards. */
  readonly research?: boolean;
}

/** These pass for Node, and may load the addon, but their TLS is not OpenSSL's. */
const OTHER_RUNTIMES = { bun: 'Bun', deno: 'Deno', electron: 'Electron' };

function requireOpenSsl(): void {
  const { process } = globalThis as { process?: { versions?: Record<string, unknown> } };
  for (const [key, name] of Object.entries(OTHER_RUNTIMES)) {
    if (process?.versions?.[key]) throw new Error(`${name} does not use OpenSSL for TLS`);
  }
  // The addon asks too, but with no FIPS module to hash its file, it would fail for that reason first.
  if (nodeCrypto()?.getFips()) {
    throw new Error('OpenSSL is in FIPS mode, and this provider is not FIPS-validated');
  }
}

function orUnavailable<Result>(what: string, task: () => Result): Result {
  try {
    return task();
  } catch (cause) {
    throw new KemError('ERR_BACKEND_UNAVAILABLE', `${what}: ${(cause as Error).message}.`, {
      cause,
    });
  }
}

/**
 * Adds post-quantum groups to Node's OpenSSL, for the whole process, and lists them. Each name then
 * works in the `ecdhCurve` of any server, client or secure context that is made afterwards. No
 * default changes. It may be called any number of times, from any thread.
 *
 * @throws {KemError} `ERR_BACKEND_UNAVAILABLE` without the addon, outside Node, and in FIPS mode.
 * `ERR_INVALID_OPTION` or `ERR_INVALID_TYPE` for a wrong option.
 * @example
 * installTlsGroups();
 * https.createServer({ key, cert, ecdhCurve: 'X25519MLKEM768:X25519' }, handler);
 */
export function installTlsGroups(options?: TlsGroupOptions): readonly TlsGroup[] {
  checkOptions(options, ['research']);
  const research = booleanOption('research', options?.research);
  const failure = 'The TLS groups cannot be installed';
  orUnavailable(failure, requireOpenSsl);
  const { build } = orUnavailable(`${failure}, since the addon cannot run`, loadAddon);
  orUnavailable(failure, () => {
    build.installTlsProvider(false);
    if (research) build.installTlsProvider(true);
  });
  return Object.freeze(
    listGroups(research).map(({ name, id, scheme }) => Object.freeze({ name, id, scheme })),
  );
}

/**
 * The absolute path of the same provider as a module of OpenSSL 3, for `openssl`, nginx and other
 * programs. The command `lattice-kem tls-config` prints a configuration that loads it.
 *
 * @throws {KemError} `ERR_BACKEND_UNAVAILABLE` if the addon is missing, is damaged or cannot run.
 */
export function tlsProviderPath(): string {
  return orUnavailable('There is no TLS provider, since the addon cannot run', loadAddon).path;
}
