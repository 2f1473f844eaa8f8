import { defaultExclude, defineConfig, type TestProjectInlineConfiguration } from 'vitest/config';

type Settings = NonNullable<TestProjectInlineConfiguration['test']>;

/** These need more than Node and minutes of their own, so each has its own npm script. */
const SUITES: Record<string, Settings & { include: string[] }> = {
  evidence: {
    include: ['tests/evidence/*.test.ts'],
    // Most of the time goes to compiling the kernels several times over.
    testTimeout: 900_000,
    hookTimeout: 900_000,
  },
  runtimes: { include: ['tests/runtimes/*.test.ts'], globalSetup: 'tests/runtimes/setup.ts' },
  platforms: { include: ['tests/platforms/*.test.ts'], testTimeout: 900_000, hookTimeout: 900_000 },
  interop: { include: ['tests/interop/*.test.ts'] },
};

const unit: Settings = {
  include: ['tests/**/*.test.ts'],
  exclude: [...defaultExclude, ...Object.values(SUITES).flatMap(({ include }) => include)],
};

export default defineConfig({
  test: {
    // Generous, since some tests compile C or start a browser. No test asserts a speed.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    // Vitest would leave one core idle, which on two is half of them.
    maxWorkers: '100%',
    // Node itself loads the built package, as it does for a user.
    server: { deps: { external: [/\/dist\//] } },
    projects: Object.entries({ unit, ...SUITES }).map(([name, settings]) => ({
      extends: true,
      test: { name, ...settings },
    })),
  },
});
