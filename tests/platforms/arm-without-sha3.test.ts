import { describeArm } from './suite.js';

describeArm('neon');
