import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const source = (path: string): string => fileURLToPath(new URL(`src/${path}`, import.meta.url));

export default defineConfig({
  resolve: {
    alias: {
      'cdk8s-airframe/kubernetes': source('kubernetes.ts'),
      'cdk8s-airframe/policy': source('policy.ts'),
      'cdk8s-airframe/products': source('../products/index.ts'),
      'cdk8s-airframe/testing': source('testing.ts'),
      'cdk8s-airframe': source('index.ts'),
    },
  },
  test: {
    coverage: { include: ['src/**/*.ts'], exclude: ['src/authoring/builtin/**'], reporter: ['text-summary', 'html'] },
    projects: [
      {
        extends: true,
        test: {
          name: 'unit',
          include: ['test/**/*.test.ts'],
          exclude: ['test/cluster/**', 'test/control-plane/**', '**/fixtures/**'],
          testTimeout: 120_000,
          hookTimeout: 120_000,
        },
      },
      {
        extends: true,
        test: {
          name: 'cluster',
          include: ['test/cluster/**/*.test.ts'],
          exclude: ['**/fixtures/**'],
          testTimeout: 600_000,
          hookTimeout: 600_000,
        },
      },
      {
        extends: true,
        test: {
          name: 'control-plane',
          include: ['test/control-plane/**/*.test.ts'],
          exclude: ['**/fixtures/**'],
          globalSetup: 'test/control-plane/support/global-setup.ts',
          setupFiles: 'test/control-plane/support/setup.ts',
          // Files share one control plane and may change it. The tests of one file run concurrently instead.
          fileParallelism: false,
          maxConcurrency: 40,
          testTimeout: 900_000,
          hookTimeout: 900_000,
        },
      },
    ],
  },
});
