import type { Finding } from '../../../core/findings/finding.js';
import type { LoadedPlatform, Simulation } from '../../../simulator/index.js';
import type { Redactor } from './secrets.js';

/** What it takes to grade the effects on one request. */
export interface Context {
  readonly base: LoadedPlatform;
  readonly head: LoadedPlatform;
  readonly secrets: Redactor;
  /** No Composition or EnvironmentConfig changes, so the request's author asked for what follows. */
  readonly isRequested: boolean;
  /** Notes what the request writes on the head, for the search for two requests that write one object. */
  claim(live: Simulation | undefined, next: Simulation): void;
  /** Says what could not be known. Equal warnings are reported once. */
  warn(warning: Omit<Finding, 'severity'>): void;
  /** Says that the request stays on an earlier revision of a changed Composition. */
  holdBack(composition: string, reason: string): void;
}
