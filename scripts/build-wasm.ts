// Rebuilds the modules in wasm/ whose sources changed. With --check, it rebuilds all of them aside
// and fails unless they equal the committed bytes.
import { checkModules, updateModules } from './lib/wasm-modules.js';

if (!process.argv.includes('--check')) await updateModules();
else if (!(await checkModules())) process.exitCode = 1;
