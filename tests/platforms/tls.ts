import { readFileSync } from 'node:fs';
import { installTlsGroups } from 'lattice-kem/tls';
import { expect, onTestFinished, test } from 'vitest';
import { makeCertificate } from '../../bench/channel/certificate.js';
import { fromRoot } from '../../scripts/lib/paths.js';
import type { Project } from '../package/project.js';
import { listen } from '../tls/peer.cjs';
import type { Machine } from './machines.js';

export function testTlsGroups(project: Project, machine: Machine, platform: string): void {
  test('every TLS group connects to this machine, and to a server of its own', async () => {
    const groups = installTlsGroups({ research: true }).map(({ name }) => name);
    const certificate = await makeCertificate('127.0.0.1');
    const server = await listen(certificate, groups);
    onTestFinished(() => void server.close());
    project.write('peer.cjs', readFileSync(fromRoot('tests/tls/peer.cjs')));
    project.write('tls-guest.cjs', readFileSync(fromRoot('tests/platforms/tls-guest.cjs')));
    project.write(
      'tls-job.json',
      JSON.stringify({ certificate, groups, port: server.address().port }),
    );
    await machine(project.folder, 'tls-guest.cjs');
    const said = Object.fromEntries(groups.map((name) => [name, ['hello', 'hello']]));
    expect(JSON.parse(project.read('tls-report.json'))).toEqual({ platform, said });
  });
}
