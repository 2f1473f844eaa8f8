import { PASSPHRASE_VARIABLE } from './prompt.js';

export const HELP = `Usage: lattice-kem COMMAND [OPTIONS]

Keys
  keygen -o FILE [--scheme NAME] [--format FORMAT] [--passphrase]
                                 Make a secret key, and print its public key
  pubkey FILE [--format FORMAT]  Print the public key of a key or certificate
  inspect FILE [--json]          Show a key's scheme, kind and fingerprint
  convert FILE --format FORMAT [--passphrase] [-o FILE]
                                 Write a key in another format

Messages (HPKE, up to 256 MiB, to standard output)
  seal --to KEY [FILE]           Encrypt to a public key
  open --key KEY [FILE]          Decrypt with a secret key
  Give both the same:
    --kdf NAME     HKDF-SHA256 (default), HKDF-SHA384, HKDF-SHA512, SHAKE128, SHAKE256
    --aead NAME    AES-256-GCM (default), AES-128-GCM, ChaCha20-Poly1305
    --info TEXT, --aad TEXT
    --kem-id N     the kemId of a scheme that has no registered id

Schemes
  schemes [--json]               List them. The default is X-Wing
  analyze NAME [--json]          Show parameters, sizes, failure rate and attack costs
  analyze KIND PARAMETERS        The same for a set of your own. After a NAME, they change it
    ring             --n N --q Q --eta-secret N --eta-error N --t N
    e8               --n N --q Q --eta N --du BITS --dv BITS
    frodo, frodokem  --n N --q Q --bits-per-entry N --noise W0,W1,… [--sigma S] [--renyi-order A]
  search KIND --quantum-bits N --failure-bits N [--min-noise-width W] [--json]
                                 Find the smallest sets that meet a goal

TLS
  tls-config [--research]        Print an OpenSSL configuration that adds our groups

FORMAT is pem, der, jwk or age. A FILE or KEY of - is standard input.
A passphrase is asked for at the terminal, or taken from ${PASSPHRASE_VARIABLE}.
The exit code is 0 for success, 1 for failure and 2 for wrong usage.
--help shows this page, and --version the version.

Examples
  lattice-kem keygen -o secret.pem > public.pem
  lattice-kem seal --to public.pem < notes.txt > notes.sealed
  lattice-kem open --key secret.pem < notes.sealed
  lattice-kem convert secret.pem --format pem --passphrase -o backup.pem
  lattice-kem pubkey secret.pem --format age
`;
