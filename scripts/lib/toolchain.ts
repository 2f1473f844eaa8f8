import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { findOnPath, run, versionText } from './process.js';

/** A program pinned to one version, and the conda-forge package that provides it. */
export interface Tool {
  readonly program: string;
  readonly condaPackage: string;
  readonly version: string;
}

/** Other versions give other bytes than the committed modules. */
export const EMSCRIPTEN: Tool = { program: 'emcc', condaPackage: 'emscripten', version: '4.0.9' };
export const CLANG_FORMAT: Tool = {
  program: 'clang-format',
  condaPackage: 'clang-format',
  version: '21',
};
export const NEWEST_NODE: Tool = { program: 'node', condaPackage: 'nodejs', version: '26' };

/** Where installed tools are kept between checkouts. */
export function inToolCache(...parts: string[]): string {
  return join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'lattice-kem', ...parts);
}

function prefixOf({ condaPackage, version }: Tool): string {
  return inToolCache(`${condaPackage}-${version}`);
}

/** The pinned version of a tool, from an earlier install or from PATH. */
export function findTool(tool: Tool): string | undefined {
  const installed = join(prefixOf(tool), 'bin', tool.program);
  if (existsSync(installed)) return installed;
  const onPath = findOnPath(tool.program);
  const pinned = new RegExp(`(^|[ v])${tool.version.replaceAll('.', '\\.')}\\b`);
  return onPath && pinned.test(versionText(onPath)) ? onPath : undefined;
}

/** As `findTool`, but installs a missing tool into the user's cache folder. */
export async function ensureTool(tool: Tool): Promise<string> {
  const found = findTool(tool);
  if (found) return found;
  const spec = `${tool.condaPackage}=${tool.version}`;
  if (!findOnPath('micromamba')) {
    throw new Error(`Put ${tool.program} ${tool.version} on PATH, or micromamba to install it.`);
  }
  console.error(`Installing ${spec} into ${prefixOf(tool)}`);
  await run('micromamba', ['create', '-y', '-q', '-p', prefixOf(tool), '-c', 'conda-forge', spec]);
  return join(prefixOf(tool), 'bin', tool.program);
}

/** The system's C compiler: `CC`, or else the first of the usual ones. */
export function findCompiler(): string | undefined {
  return process.env.CC ?? ['gcc', 'clang', 'cc'].map(findOnPath).find(Boolean);
}
