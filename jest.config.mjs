// The suites for which `npm test` could not find a program.
const leftOut = JSON.parse(process.env.TAINTDECK_LAB_LEFT_OUT ?? '[]').map(
  (suite) => `${suite.replace(/[^\w/-]/g, '\\$&')}$`,
);

const typescript = {
  extensionsToTreatAsEsm: ['.ts', '.tsx'],
  transform: {
    '\\.tsx?$': [
      '@swc/jest',
      {
        jsc: {
          target: 'es2022',
          experimental: { keepImportAttributes: true },
          parser: { syntax: 'typescript', decorators: true },
          transform: { legacyDecorator: true, decoratorMetadata: true },
        },
      },
    ],
  },
  roots: ['<rootDir>/apps', '<rootDir>/libs', '<rootDir>/scripts'],
  testPathIgnorePatterns: leftOut,
  modulePathIgnorePatterns: ['/\\.next/', '/out/'],
};

const lab = { testEnvironment: '<rootDir>/libs/lab/jest-environment.mjs' };

export default {
  testTimeout: 180_000,
  // Twice the two cores that it is timed on: suites spend much of their time waiting for leases and Kubernetes.
  maxWorkers: 4,
  testSequencer: '<rootDir>/libs/lab/jest-sequencer.mjs',
  projects: [
    {
      ...typescript,
      displayName: 'unit',
      testMatch: ['**/*.test.ts'],
      testPathIgnorePatterns: ['\\.(lab|browser)\\.test\\.ts$', ...leftOut],
    },
    { ...typescript, ...lab, displayName: 'lab', testMatch: ['**/*.lab.test.ts'] },
    { ...typescript, ...lab, displayName: 'browser', testMatch: ['**/*.browser.test.ts'] },
  ],
};
