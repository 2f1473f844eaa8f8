// Answers the requests of hpke-peers.ts with npm's hpke, on the primitives that its argument names.
import { json } from 'node:stream/consumers';
import * as noble from '@panva/hpke-noble';
import * as hpke from 'hpke';

const primitives = { ...(process.argv[2] === 'noble' ? noble : hpke) };
primitives.AEAD_EXPORT_ONLY = hpke.AEAD_EXPORT_ONLY;

function find(kind, id) {
  const [, factory] = Object.entries(primitives).find(
    ([name, make]) => name.startsWith(kind) && make().id === id,
  );
  return factory;
}

const decode = (text) => (text === undefined ? text : new Uint8Array(Buffer.from(text, 'base64')));
const encode = (bytes) => Buffer.from(bytes).toString('base64');

async function run({ op, kem, kdf, aead, length, messages = [], ...rest }) {
  const bytes = Object.fromEntries(
    Object.entries(rest).map(([name, text]) => [name, decode(text)]),
  );
  const { info, psk, pskId, aad, input, context } = bytes;
  const options = { info, psk, pskId };
  const suite = new hpke.CipherSuite(find('KEM_', kem), find('KDF_', kdf), find('AEAD_', aead));
  const key = bytes.publicKey
    ? await suite.DeserializePublicKey(bytes.publicKey)
    : await suite.DeriveKeyPair(bytes.ikm, true);

  if (op === 'seal') {
    const { encapsulatedSecret, ciphertext } = await suite.Seal(key, input, options);
    return { output: encode(hpke.concat(encapsulatedSecret, ciphertext)) };
  }
  if (op === 'open') {
    const [enc, ciphertext] = [input.slice(0, suite.KEM.Nenc), input.slice(suite.KEM.Nenc)];
    return { output: encode(await suite.Open(key, enc, ciphertext, options)) };
  }
  const { encapsulatedSecret = bytes.enc, ctx } =
    op === 'send'
      ? await suite.SetupSender(key, options)
      : { ctx: await suite.SetupRecipient(key, bytes.enc, options) };
  const results = [];
  for (const message of messages) {
    results.push(encode(await ctx[op === 'send' ? 'Seal' : 'Open'](decode(message), aad)));
  }
  const exported = encode(await ctx.Export(context, length));
  return { enc: encode(encapsulatedSecret), messages: results, exported };
}

const answers = [];
for (const request of await json(process.stdin)) answers.push(await run(request));
console.log(JSON.stringify(answers));
