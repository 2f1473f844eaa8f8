// Builds the Rust peers into pkg/. Toolchains and cargo's files go to the user's cache folder.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { fromRoot } from '../../scripts/lib/paths.js';
import { findOnPath, run } from '../../scripts/lib/process.js';

const RUST_VERSION = '1.96';
const WASM = 'wasm32-unknown-unknown';
const WASM_FEATURES = ['simd', 'bulk-memory', 'sign-ext', 'nontrapping-float-to-int'];
const CONDA_PACKAGES = [`rust=${RUST_VERSION}`, `rust-std-${WASM}=${RUST_VERSION}`, 'binaryen'];

const crate = fromRoot('bench/rust-peers');
const pkg = join(crate, 'pkg');
const stampPath = join(pkg, 'sources.stamp');
const cache = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'lattice-kem');
const rustPrefix = join(cache, `rust-${RUST_VERSION}`);
const target = join(cache, 'rust-peers-target');
const PATH = [join(rustPrefix, 'bin'), process.env.PATH].join(delimiter);

function hashSources(): string {
  const sources = readdirSync(join(crate, 'src')).map((name) => `src/${name}`);
  const hash = createHash('sha256');
  for (const file of [
    'Cargo.toml',
    'Cargo.lock',
    'build.ts',
    'bindgen/main.rs',
    ...sources.sort(),
  ]) {
    hash.update(readFileSync(join(crate, file)));
  }
  return hash.digest('hex');
}

async function installRust(): Promise<void> {
  if (existsSync(join(rustPrefix, 'bin/wasm-opt'))) return;
  if (!findOnPath('micromamba')) {
    if (['cargo', 'wasm-opt'].every(findOnPath)) return;
    throw new Error(
      'Put cargo (with the wasm32-unknown-unknown target) and wasm-opt on PATH, or micromamba to install them.',
    );
  }
  console.error(`Installing ${CONDA_PACKAGES.join(', ')} into ${rustPrefix}`);
  const create = ['create', '-y', '-q', '-p', rustPrefix, '-c', 'conda-forge'];
  await run('micromamba', [...create, ...CONDA_PACKAGES]);
}

async function build(): Promise<void> {
  const options = ['-q', '--locked', '--manifest-path', join(crate, 'Cargo.toml')];
  const environment = { PATH, CARGO_TARGET_DIR: target };
  await run('cargo', ['build', ...options, '--release', '--target', WASM], {
    ...environment,
    RUSTFLAGS: '-C target-feature=+simd128',
  });
  const compiled = join(target, WASM, 'release/rust_peers.wasm');
  await run('cargo', ['run', ...options, '-p', 'bindgen', compiled, pkg], environment);
  const module = join(pkg, 'rust_peers_bg.wasm');
  const features = WASM_FEATURES.map((feature) => `--enable-${feature}`);
  await run('wasm-opt', ['-O3', ...features, module, '-o', module], environment);
  writeFileSync(join(pkg, 'package.json'), JSON.stringify({ type: 'commonjs' }));
}

const stamp = hashSources();
if (!existsSync(stampPath) || readFileSync(stampPath, 'utf8') !== stamp) {
  await installRust();
  console.error('Building the Rust peers; the first time takes some minutes');
  await build();
  writeFileSync(stampPath, stamp);
}
