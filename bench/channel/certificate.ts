import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findOnPath, run } from '../../scripts/lib/process.js';

export interface Certificate {
  readonly key: string;
  readonly cert: string;
}

/** Self-signed ECDSA on P-256: the cheapest certificate that browsers take, with no chain to check. */
export async function makeCertificate(address: string): Promise<Certificate> {
  if (!findOnPath('openssl')) throw new Error('Put openssl on PATH, to make a TLS certificate.');
  const folder = mkdtempSync(join(tmpdir(), 'lattice-kem-'));
  const keyFile = join(folder, 'key.pem');
  try {
    const cert = await run('openssl', [
      ...['req', '-x509', '-days', '1', '-subj', '/CN=benchmark'],
      ...['-addext', `subjectAltName=IP:${address}`],
      ...['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-keyout', keyFile],
    ]);
    return { cert, key: readFileSync(keyFile, 'utf8') };
  } finally {
    rmSync(folder, { recursive: true });
  }
}
