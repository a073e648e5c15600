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
          parser: { syntax: 'typescript', decorators: true },
          transform: { legacyDecorator: true, decoratorMetadata: true },
        },
      },
    ],
  },
  roots: ['<rootDir>/apps', '<rootDir>/libs'],
  testPathIgnorePatterns: leftOut,
  modulePathIgnorePatterns: ['/\\.next/', '/out/'],
};

export default {
  testTimeout: 180_000,
  maxWorkers: 2,
  projects: [
    {
      ...typescript,
      displayName: 'unit',
      testMatch: ['**/*.test.ts'],
      testPathIgnorePatterns: ['\\.(lab|browser)\\.test\\.ts$', ...leftOut],
    },
    { ...typescript, displayName: 'lab', testMatch: ['**/*.lab.test.ts'] },
    { ...typescript, displayName: 'browser', testMatch: ['**/*.browser.test.ts'] },
  ],
};
