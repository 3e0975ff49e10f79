import { z } from 'zod';
import { defineContract } from '../../../src/authoring/contract/index.js';
import { isReportedError } from '../../../src/core/findings/errors.js';
import type { Finding } from '../../../src/core/findings/finding.js';

export const BASE = { group: 'platform.example.org', kind: 'Widget', version: 'v1' };

export function contractOf(spec: any, props: object = {}) {
  return defineContract({ ...BASE, spec, ...props });
}

/** The structural schema of a contract's only field. */
export function schemaOf(field: any): any {
  return contractOf(z.object({ field })).specSchema.properties?.field;
}

/** What `defineContract` throws; nothing when it accepts. */
export function findingsOf(spec: any, props: object = {}): readonly Finding[] {
  try {
    contractOf(spec, props);
    return [];
  } catch (error) {
    if (isReportedError(error)) return error.findings;
    throw error;
  }
}

export const fieldFindings = (field: any) => findingsOf(z.object({ field }));
