import type { z } from 'zod';
import type { OpenApiSchema } from '../../../core/model/openapi.js';
import type { Place } from '../../../apiserver/definition/place.js';

export type ZodSchema = z.core.$ZodType;

/** What any of zod's own schemas holds; `type` tells them apart. */
export type Definition = z.core.$ZodTypes['_zod']['def'];
export type DefinitionOf<Type extends Definition['type']> = Extract<Definition, { type: Type }>;

/** The members of zod's check definitions that Kubernetes has a use for. */
export interface ZodCheck {
  readonly check: string;
  readonly format?: string;
  readonly pattern?: RegExp;
  readonly value?: unknown;
  readonly inclusive?: boolean;
  readonly minimum?: number;
  readonly maximum?: number;
  readonly length?: number;
  readonly local?: boolean;
  readonly precision?: number | null;
  readonly protocol?: RegExp;
  readonly hostname?: RegExp;
  readonly normalize?: boolean;
}

/** A field that must not vanish, on its way up to an object that can say so. */
export interface Guard {
  readonly kind: 'immutable' | 'growOnly';
  readonly steps: readonly string[];
  /** Whether the field, or an object around it, can be left out. */
  readonly canVanish: boolean;
  readonly place: Place;
}

export interface Converted {
  readonly schema: OpenApiSchema;
  /** `stated` is `.nonoptional()`: required even where there is a default. */
  readonly presence?: 'optional' | 'stated';
  readonly guards?: readonly Guard[];
}

export interface Conversion {
  /** Crossplane writes a status in parts, so nothing in it is required. */
  readonly isStatus: boolean;
  convert(schema: unknown, place: Place): Converted;
}

export function isZodSchema(value: unknown): value is ZodSchema {
  return typeof value === 'object' && value !== null && '_zod' in value;
}

export function definitionOf(schema: ZodSchema): Definition {
  return schema._zod.def as Definition;
}

/** A schema's checks. A format such as `z.email()` is its own first check. */
export function checksOf(schema: ZodSchema): ZodCheck[] {
  const definition = schema._zod.def;
  const checks = (definition.checks ?? []).map((check): ZodCheck => check._zod.def);
  const all = 'check' in definition ? [definition as ZodCheck, ...checks] : checks;
  return all.filter(({ check }) => check !== 'describe' && check !== 'meta');
}
