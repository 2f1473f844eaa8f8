import { describeArm } from './suite.js';

describeArm('neon_sha3');
