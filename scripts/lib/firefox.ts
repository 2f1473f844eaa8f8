// Playwright drives only its own patched Firefox. The system's is opened on a page instead, and
// the page reports back to the server that it came from.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findOnPath } from './process.js';

export interface BrowserWindow {
  /** Resolves when the browser has ended, for any reason. Race it with the page's answer. */
  readonly exited: Promise<void>;
  /** Ends the browser and deletes its profile. */
  close(): Promise<void>;
}

/** Switches off the services that reach the network unasked, and the limit on long scripts. */
const PREFERENCES = {
  'app.normandy.enabled': false,
  'app.update.disabledForTesting': true,
  'browser.aboutwelcome.enabled': false,
  'browser.newtab.preload': false,
  'browser.newtabpage.enabled': false,
  'browser.region.network.url': '',
  'browser.region.update.enabled': false,
  'browser.safebrowsing.blockedURIs.enabled': false,
  'browser.safebrowsing.downloads.enabled': false,
  'browser.safebrowsing.malware.enabled': false,
  'browser.safebrowsing.phishing.enabled': false,
  'browser.safebrowsing.update.enabled': false,
  'browser.search.update': false,
  'browser.shell.checkDefaultBrowser': false,
  'browser.startup.homepage_override.mstone': 'ignore',
  'browser.topsites.contile.enabled': false,
  'datareporting.healthreport.uploadEnabled': false,
  'datareporting.policy.dataSubmissionEnabled': false,
  'datareporting.usage.uploadEnabled': false,
  'dom.max_script_run_time': 0,
  'dom.push.connection.enabled': false,
  'extensions.blocklist.enabled': false,
  'extensions.getAddons.cache.enabled': false,
  'extensions.systemAddon.update.enabled': false,
  'extensions.update.enabled': false,
  'media.gmp-manager.updateEnabled': false,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  // Whatever service remains can then resolve no name, and has no proxy to do so for it.
  'network.dns.disabled': true,
  'network.proxy.type': 0,
  'network.trr.mode': 5,
  'services.settings.server': 'data:,#remote-settings-dummy/v1',
  'toolkit.telemetry.enabled': false,
};

/** The program named by `FIREFOX`, or else a Firefox on PATH. */
export function findFirefox(): string | undefined {
  return process.env.FIREFOX ?? ['firefox-esr', 'firefox'].map(findOnPath).find(Boolean);
}

/** Opens `url`, which must be on 127.0.0.1, in a headless Firefox whose fresh profile has `files`. */
export async function openInFirefox(
  url: string,
  files: Record<string, string> = {},
): Promise<BrowserWindow> {
  const program = findFirefox();
  if (!program) throw new Error('Put Firefox on PATH, or name it in FIREFOX.');

  const profile = await mkdtemp(join(tmpdir(), 'lattice-kem-firefox-'));
  const removeProfile = (): Promise<void> =>
    rm(profile, { recursive: true, force: true, maxRetries: 10 });
  const lines = Object.entries(PREFERENCES).map(
    ([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`,
  );
  for (const [name, text] of Object.entries({ ...files, 'user.js': lines.join('') })) {
    await writeFile(join(profile, name), text);
  }

  const child = spawn(program, ['--headless', '--no-remote', '--profile', profile, url], {
    stdio: 'ignore',
    env: { ...process.env, MOZ_CRASHREPORTER_DISABLE: '1', MOZ_REMOTE_SETTINGS_DEVTOOLS: '1' },
  });
  const exited = new Promise<void>((resolve) => child.once('exit', () => resolve()));
  try {
    await once(child, 'spawn');
  } catch (error) {
    await removeProfile();
    throw error;
  }
  return {
    exited,
    async close() {
      child.kill();
      await exited;
      await removeProfile();
    },
  };
}
