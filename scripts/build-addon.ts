// Rebuilds or checks the addons in native/node/.
import { addonArtifact } from './lib/addon.js';
import { TARGET_NAMES } from './lib/addon-targets.js';
import { runBuildCommand } from './lib/artifacts.js';

await runBuildCommand(TARGET_NAMES.map(addonArtifact));
