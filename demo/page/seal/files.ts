// Encrypts and decrypts a file of the user's. Neither the file nor the key leaves the page.
import { loadKem } from 'lattice-kem';
import { decryptStream, encryptStream } from 'lattice-kem/age';
import { identifyKey, readSecretKey, writeSecretKey } from 'lattice-kem/keys';
import { formatBytes } from '../../common/format.js';
import { Banner } from '../banner.js';
import { byId, html, showProgress } from '../dom.js';

const KEY_FILE_NAME = 'age-key.txt';
/** Far more than any key file, so that a film chosen as the key is not read into memory. */
const LARGEST_KEY_FILE = 2 ** 22;

type Direction = 'encrypt' | 'decrypt';

interface Job {
  cipher: ReadableWritablePair<Uint8Array<ArrayBuffer>, Uint8Array>;
  resultName: string;
  /** What to tell the user once it is done. */
  outcome: string;
}

let savedAddress = '';

function save(file: File): void {
  URL.revokeObjectURL(savedAddress);
  savedAddress = URL.createObjectURL(file);
  html('a', { href: savedAddress, download: file.name }).click();
}

async function makeKeyFile(): Promise<File> {
  const kem = await loadKem('X-Wing');
  const { secretKey } = kem.generateKeyPair();
  const file = new File([writeSecretKey(kem, secretKey, 'age')], KEY_FILE_NAME);
  secretKey.destroy();
  return file;
}

async function plan(direction: Direction, key: File, { name }: File): Promise<Job> {
  if (key.size > LARGEST_KEY_FILE) throw new Error(`${key.name} is too large to be a key file.`);
  const keys = new Uint8Array(await key.arrayBuffer());
  if (direction === 'decrypt') {
    const resultName = /^(.+)\.age$/i.exec(name)?.[1] ?? `${name}.decrypted`;
    return { cipher: decryptStream(keys), resultName, outcome: 'Decrypted' };
  }
  const resultName = `${name}.age`;
  if (identifyKey(keys).kind === 'public') {
    const outcome = `Encrypted to the public keys in ${key.name}`;
    return { cipher: encryptStream(keys), resultName, outcome };
  }
  const kem = await loadKem('X-Wing');
  const secretKey = readSecretKey(kem, keys);
  const cipher = encryptStream(kem.getPublicKey(secretKey));
  secretKey.destroy();
  return { cipher, resultName, outcome: `Encrypted for the secret key in ${key.name} alone` };
}

/** The result exists only once the last chunk has passed, so a cut file gives nothing to save. */
async function convert(
  file: File,
  { cipher, resultName }: Job,
  signal: AbortSignal,
): Promise<File> {
  let read = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      read += chunk.length;
      showProgress('file-progress', read, file.size);
      controller.enqueue(chunk);
    },
  });
  const output = file.stream().pipeThrough(counter, { signal }).pipeThrough(cipher);
  // A Blob's parts can move to disk, which arrays cannot. Response.blob() would hide the error.
  const parts: Blob[] = [];
  const write = (chunk: Uint8Array<ArrayBuffer>) => void parts.push(new Blob([chunk]));
  await output.pipeTo(new WritableStream({ write }));
  return new File(parts, resultName, { type: 'application/octet-stream' });
}

export function startFileForm(): void {
  const banner = new Banner(byId('file-status'));
  const form = byId<HTMLFormElement>('file-form');
  const chosen = (id: string) => byId<HTMLInputElement>(id).files?.[0];
  let work = new AbortController();

  /** Ends what is under way, so that the banner never speaks of files other than those chosen. */
  function reset(): void {
    work.abort();
    work = new AbortController();
    showProgress('file-progress', 0, 0);
    banner.show('good', 'Ready', 'Choose a key file and a file.');
  }

  async function run(direction: Direction): Promise<void> {
    reset();
    const { signal } = work;
    const [key, file] = [chosen('file-key'), chosen('file-input')];
    if (!key || !file) return banner.show('bad', `Choose a ${key ? '' : 'key '}file first`, '');
    banner.show('busy', 'Working…', file.name, { label: 'Stop', run: reset });
    try {
      const job = await plan(direction, key, file);
      const result = await convert(file, job, signal);
      if (signal.aborted) return;
      const detail = `${result.name} has ${formatBytes(result.size)}, and is not saved yet.`;
      const action = { label: 'Save the result', run: () => save(result) };
      banner.show('good', job.outcome, detail, action);
    } catch (error) {
      if (signal.aborted) return;
      showProgress('file-progress', 0, 0);
      banner.show('bad', `Could not ${direction} ${file.name}`, (error as Error).message);
    }
  }

  reset();
  form.addEventListener('change', reset);
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    void run(event.submitter?.id === 'file-decrypt' ? 'decrypt' : 'encrypt');
  });
  // The new key is not used until it is chosen, so nothing is encrypted to a key that was not saved.
  byId('file-make-key').addEventListener('click', async () => {
    reset();
    try {
      save(await makeKeyFile());
      const detail = `Keep ${KEY_FILE_NAME} from your downloads, and choose it as the key file.`;
      banner.show('good', 'A new key was made', detail);
    } catch (error) {
      banner.show('bad', 'Could not make a key', (error as Error).message);
    }
  });
}
