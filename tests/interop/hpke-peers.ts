// Other implementations of HPKE. Each is a program that turns a JSON list of requests into a list
// of answers, with bytes as base64. A request has `kem`, `kdf` and `aead` as ids, `info`, and:
//
//   op: 'seal'     publicKey, input                                        -> output
//   op: 'open'     ikm, input                                              -> output
//   op: 'send'     publicKey, messages, aad, context, length               -> enc, messages, exported
//   op: 'receive'  ikm, enc, messages, aad, context, length                -> messages, exported
//
// Go also takes the seed as `secretKey` in place of `ikm`, and npm's hpke takes `psk` and `pskId`.
import { execFileSync } from 'node:child_process';
import { fromRoot } from '../../scripts/lib/paths.js';
import { findOnPath } from '../../scripts/lib/process.js';

const encoded = (value) =>
  value instanceof Uint8Array ? Buffer.from(value).toString('base64') : value;

/** Go writes an empty byte string as null. */
const decoded = (_, value) =>
  typeof value === 'string' || value === null
    ? new Uint8Array(Buffer.from(value ?? '', 'base64'))
    : value;

/** The result throws, with the peer's message, if any request fails. */
function peer(program, args, options = {}) {
  return (requests) => {
    // Not the replacer's second argument, which has been through a Buffer's toJSON.
    const input = JSON.stringify(requests, function (name) {
      return encoded(this[name]);
    });
    const settings = { ...options, input, encoding: 'utf8', stdio: 'pipe', maxBuffer: 2 ** 28 };
    return JSON.parse(execFileSync(program, args, settings), decoded);
  };
}

/** Go 1.26 or later, which the peer's go.mod asks for. */
export const go = findOnPath('go');

export const callGo = peer(go, ['run', '.'], { cwd: fromRoot('tests/interop/go-hpke') });

export function npmPeer(node, primitives) {
  return peer(node, ['--no-warnings', fromRoot('tests/interop/hpke-npm.mjs'), primitives]);
}
