// Rebuilds or checks the WebAssembly modules in wasm/.
import { runBuildCommand } from './lib/artifacts.js';
import { MODULES } from './lib/c-sources.js';
import { moduleArtifact } from './lib/wasm-modules.js';

await runBuildCommand(MODULES.map(moduleArtifact));
