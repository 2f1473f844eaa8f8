import { NEW_PASSPHRASE_VARIABLE, PASSPHRASE_VARIABLE } from './prompt.js';

export const HELP = `Usage: lattice-kem COMMAND [OPTIONS]

Keys
  keygen -o FILE [--scheme NAME] [--format FORMAT] [--passphrase]
                                 Make a secret key, and print its public key
  pubkey FILE [--format FORMAT] [-o FILE]
                                 Print the public key of a key or certificate
  inspect FILE [--json]          Show a key's scheme, kind and fingerprint
  convert FILE --format FORMAT [--passphrase] [-o FILE]
                                 Write a key in another format

Files (age, of any size)
  encrypt (-r KEY | -R FILE)... [-a] [-o OUT] [IN]
    -r, --recipient KEY          a public key itself, such as age1pq1...
    -R, --recipients-file FILE   a file of public keys
    -a, --armor                  write text
  decrypt (-i FILE)... [-o OUT] [IN]
    -i, --identity FILE          a file of secret keys

Messages (HPKE, up to 256 MiB)
  seal --to FILE [-o OUT] [IN]   Encrypt to a public key
  open --key FILE [-o OUT] [IN]  Decrypt with a secret key
  Give both the same:
    --kdf NAME     HKDF-SHA256 (default), HKDF-SHA384, HKDF-SHA512, SHAKE128, SHAKE256
    --aead NAME    AES-256-GCM (default), AES-128-GCM, ChaCha20-Poly1305
    --info TEXT, --aad TEXT
    --kem-id N     the id to use for a scheme that has no registered one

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

FORMAT is pem, der, jwk, age, raw or hex. To read a raw or hex key, add --scheme NAME.
An input of - is standard input. -o writes a whole file or none, and never replaces one.
A passphrase is asked for at the terminal, or taken from ${PASSPHRASE_VARIABLE}.
To change one without a terminal, put the new one in ${NEW_PASSPHRASE_VARIABLE}.
The exit code is 0 for success, 1 for failure and 2 for wrong usage.
--help shows this page, and --version the version.

Examples
  lattice-kem keygen -o secret.pem > public.pem
  lattice-kem encrypt -R public.pem -o notes.age notes.txt
  lattice-kem decrypt -i secret.pem notes.age
  lattice-kem convert secret.pem --format pem --passphrase -o backup.pem
  lattice-kem pubkey secret.pem --format age
`;
