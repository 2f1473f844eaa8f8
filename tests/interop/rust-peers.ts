import { loadRustPeers } from '../../bench/rust-peers/load.js';

export const peers = loadRustPeers();
if (!peers) throw new Error('Build the Rust peers first: npm run build:peers');
