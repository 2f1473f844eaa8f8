import { pathToFileURL } from 'node:url';
import { expect, inject, onTestFinished, test } from 'vitest';
import { fullReport, Project, SPECIFIERS } from '../package/project.js';
import { testedBackends } from '../support/requirements.js';
import { tool } from './support.js';

const [fastest] = testedBackends();

function emptyProject() {
  const project = new Project();
  onTestFinished(() => project.remove());
  return project;
}

test('a git install builds the package, addon included', async () => {
  const project = emptyProject();
  const address = `git+${pathToFileURL(inject('repository'))}`;
  const output = await project.install(['--prefer-offline', address]);
  expect(output).not.toMatch(/script/i);
  expect(await project.node('main.mjs')).toEqual(fullReport(fastest));
});

test('the tarball installs with scripts on, and still draws no warning', async () => {
  const output = await emptyProject().install(['--offline', inject('tarball')]);
  expect(output.trim()).toMatch(/^added 1 package in \w+$/);
});

test('publint has no complaint or suggestion', async () => {
  const { stdout } = await emptyProject().run(tool('publint'), ['--strict', inject('tarball')]);
  expect(stdout).toContain('All good!');
});

test('every entry point has the right types under every module resolution', async () => {
  // It would pass over the entries, which package.json gives as one pattern, unless they are named.
  const entries = SPECIFIERS.map((specifier) => specifier.replace('lattice-kem', '.'));
  const options = ['--no-definitely-typed', '--profile', 'strict', '--include-entrypoints'];
  const args = [inject('tarball'), ...options, ...entries];
  const { stdout } = await emptyProject().run(tool('attw'), args);
  expect(stdout).toContain('No problems found');
  expect(stdout).toContain('lattice-kem/noble');
});
