import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));

export function fromRoot(...parts: string[]): string {
  return join(root, ...parts);
}

/** Whether the module at `url` is the script that Node was started with. */
export function isMain(url: string): boolean {
  return url === pathToFileURL(process.argv[1] ?? '').href;
}
