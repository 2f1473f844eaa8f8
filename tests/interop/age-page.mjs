// Runs in a page, and in a worker that the page starts.
import { decrypt, decryptStream, encrypt, encryptStream, openFile } from 'lattice-kem/age';

const piped = (blob, stream) => new Response(blob.stream().pipeThrough(stream)).blob();

/** Passes a file through every call of the entry, and gives it back newly encrypted. */
export async function relay({ identity, recipient, armored, backend }) {
  const options = { backend };
  const binary = new Blob([
    await encrypt(recipient, await decrypt(identity, armored, options), options),
  ]);
  const { size, read } = await openFile(identity, binary, options);
  const halves = new Blob([await read(0, size >> 1), await read(size >> 1, size)]);
  const streamed = await piped(halves, encryptStream(recipient, options));
  const cut = await piped(streamed.slice(0, -1), decryptStream(identity, options)).then(
    () => 'accepted',
    () => 'refused',
  );
  const plain = await piped(streamed, decryptStream(identity, options));
  const file = await piped(plain, encryptStream(recipient, { ...options, armor: true }));
  return { cut, armored: await file.text() };
}

export function relayInWorker(request) {
  const worker = new Worker('/worker.js', { type: 'module' });
  worker.postMessage(request);
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = ({ message }) => reject(new Error(message));
  });
}
