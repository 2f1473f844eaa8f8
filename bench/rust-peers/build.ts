// Builds the Rust peers into pkg/. Toolchains and cargo's files go to the user's cache folder.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { fromRoot } from '../../scripts/lib/paths.js';
import { findOnPath, run } from '../../scripts/lib/process.js';

const RUST_VERSION = '1.96';
/** Must equal the version of the crate in Cargo.toml. */
const BINDGEN_VERSION = '0.2.130';
const CONDA_PACKAGES = [
  `rust=${RUST_VERSION}`,
  `rust-std-wasm32-unknown-unknown=${RUST_VERSION}`,
  'wasm-pack=0.14',
  'binaryen',
];

const crate = fromRoot('bench/rust-peers');
const stampPath = join(crate, 'pkg/sources.stamp');
const cache = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'lattice-kem');
const rustPrefix = join(cache, `rust-${RUST_VERSION}`);
const bindgenPrefix = join(cache, `wasm-bindgen-${BINDGEN_VERSION}`);
const PATH = [join(bindgenPrefix, 'bin'), join(rustPrefix, 'bin'), process.env.PATH].join(
  delimiter,
);

function hashSources(): string {
  const sources = readdirSync(join(crate, 'src')).map((name) => `src/${name}`);
  const hash = createHash('sha256');
  for (const file of ['Cargo.toml', 'Cargo.lock', 'build.ts', ...sources.sort()]) {
    hash.update(readFileSync(join(crate, file)));
  }
  return hash.digest('hex');
}

async function installRust(): Promise<void> {
  if (existsSync(join(rustPrefix, 'bin/wasm-pack'))) return;
  if (!findOnPath('micromamba')) {
    if (['cargo', 'wasm-pack', 'wasm-opt'].every(findOnPath)) return;
    throw new Error(
      'Put cargo (with the wasm32-unknown-unknown target), wasm-pack and wasm-opt on PATH, or micromamba to install them.',
    );
  }
  console.error(`Installing ${CONDA_PACKAGES.join(', ')} into ${rustPrefix}`);
  const create = ['create', '-y', '-q', '-p', rustPrefix, '-c', 'conda-forge'];
  await run('micromamba', [...create, ...CONDA_PACKAGES]);
}

async function installBindgen(): Promise<void> {
  if (existsSync(join(bindgenPrefix, 'bin/wasm-bindgen'))) return;
  console.error(`Compiling wasm-bindgen ${BINDGEN_VERSION} into ${bindgenPrefix}`);
  // It runs once per build, so optimising it would cost more time than it saves.
  const install = ['install', 'wasm-bindgen-cli', '--version', BINDGEN_VERSION, '--debug'];
  await run('cargo', [...install, '--bin', 'wasm-bindgen', '--root', bindgenPrefix], { PATH });
}

const stamp = hashSources();
if (!existsSync(stampPath) || readFileSync(stampPath, 'utf8') !== stamp) {
  await installRust();
  await installBindgen();
  console.error('Building the Rust peers; the first time takes some minutes');
  const options = ['--target', 'nodejs', '--mode', 'no-install', '--release'];
  await run('wasm-pack', ['build', crate, ...options, '--', '--locked'], {
    PATH,
    RUSTFLAGS: '-C target-feature=+simd128',
    CARGO_TARGET_DIR: join(cache, 'rust-peers-target'),
  });
  writeFileSync(stampPath, stamp);
}
